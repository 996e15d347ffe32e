#include "data/scaling.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/ranks.h"
#include "base/threads.h"

#include <math.h>
#include <stdlib.h>

/* A column below this is left as it is: its weight might overflow on the way back. */
#define SMALLEST_DIVISOR 1e-280

enum { SCALING_GRAIN = 1 << 16 }; /* entries that pay for waking a thread */

static inline double value_in_block(const row_block *block, int64_t entry) {
  return block->value ? block->value[entry] : 1;
}

/* Nothing is rounded, so the threads' order does not matter. It seldom writes, so they seldom contend. */
static inline void raise_magnitude(column_magnitude *shared, double value) {
  uint64_t bits = (column_magnitude){fabs(value)}.bits, held = __atomic_load_n(&shared->bits, __ATOMIC_RELAXED);
  while (held < bits &&
         !__atomic_compare_exchange_n(&shared->bits, &held, bits, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    continue;
}

/* The threads share one table, since there may be billions of columns. */
column_magnitude *column_magnitudes(const treadle_context *context, const treadle_dataset *data) {
  column_magnitude *magnitudes = allocate_zeroed(data->columns, sizeof *magnitudes);
  if (!magnitudes) return NULL;
#pragma omp parallel for num_threads(threads_for(context->threads, data->entries, SCALING_GRAIN))
  for (int64_t b = 0; b < data->block_count; b++) {
    const row_block block = data->blocks[b];
    for (int64_t k = 0, entries = block_entries(&block); k < entries; k++)
      raise_magnitude(&magnitudes[block.column[k]], value_in_block(&block, k));
  }
  return magnitudes;
}

double scaled_column_divisor(const scaled_data *scaled, int64_t column) {
  double magnitude = scaled ? scaled->magnitudes[column].value : 1;
  return magnitude >= SMALLEST_DIVISOR ? magnitude : 1;
}

/* Returns the least magnitude above 0 that it made. */
static double scale_block(const scaled_data *scaled, const row_block *original, row_block *block) {
  double *values = scaled->values + original->first_entry, smallest = INFINITY;
  for (int64_t k = 0, entries = block_entries(original); k < entries; k++) {
    values[k] = value_in_block(original, k) / scaled_column_divisor(scaled, original->column[k]);
    if (values[k] != 0 && fabs(values[k]) < smallest) smallest = fabs(values[k]);
  }
  *block = *original;
  block->value = values;
  return smallest;
}

treadle_status scaled_data_create(treadle_context *context, const treadle_dataset *data, scaled_data **scaled) {
  *scaled = NULL;
  if (data->all_ones && !ranks_are_many(context)) return TREADLE_OK;
  scaled_data *made = *scaled = allocate(1, sizeof *made);
  if (!made) return OUT_OF_MEMORY(context);
  *made = (scaled_data){*data, allocate(data->entries, sizeof *made->values), column_magnitudes(context, data)};
  made->data.blocks = allocate(data->block_count, sizeof *data->blocks);
  if (!made->values || !made->magnitudes || !made->data.blocks) return OUT_OF_MEMORY(context);
  TRY(ranks_max(context, &made->magnitudes->value, data->columns));
  made->data.all_ones = false;

  double smallest = INFINITY;
#pragma omp parallel for num_threads(threads_for(context->threads, data->entries, SCALING_GRAIN))                      \
    reduction(min                                                                                                      \
              : smallest)
  for (int64_t b = 0; b < data->block_count; b++)
    smallest = fmin(smallest, scale_block(made, &data->blocks[b], &made->data.blocks[b]));
  made->data.survey.smallest_value = smallest;
  if (fabs(data->survey.largest_value.value) >= SMALLEST_DIVISOR) made->data.survey.largest_value.value = 1;
  return TREADLE_OK;
}

void scaled_data_destroy(scaled_data *scaled) {
  if (!scaled) return;
  free(scaled->data.blocks);
  free(scaled->values);
  free(scaled->magnitudes);
  free(scaled);
}

/* Writing only what changes leaves the pages of empty columns untouched. */
void scaled_data_fold_into(const scaled_data *scaled, treadle_model *model) {
  for (int64_t feature = 0; scaled && feature < model->features; feature++) {
    double divisor = scaled_column_divisor(scaled, feature), *weights = model->weights + feature * model->columns;
    for (int column = 0; divisor != 1 && column < model->columns; column++) weights[column] /= divisor;
  }
}
