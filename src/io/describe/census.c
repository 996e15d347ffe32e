#include "io/describe/census.h"

#include "base/error.h"
#include "base/memory.h"
#include "data/compaction.h"

#include <stdlib.h>

static void take_value(column_facts *facts, double value, double label) {
  if (value == 0) return;
  if (facts->count == 0 || value < facts->least) facts->least = value;
  if (facts->count == 0 || value > facts->greatest) facts->greatest = value;
  facts->ever_fails_to_rise |= value <= facts->last;
  facts->ever_differs_from_label |= value != label;
  facts->has_fraction = facts->has_fraction || value != floor(value);
  facts->last = value;
  facts->count++;
}

static void take_block(const row_block *block, data_census *census) {
  for (int64_t row = 0; row < block->rows; row++) {
    bool is_empty = true;
    take_value(&census->labels, block->label[row], block->label[row]);
    for (int64_t entry = block->start[row]; entry < block->start[row + 1]; entry++) {
      const int32_t column = block->column[entry];
      const double value = block->value ? block->value[entry] : 1;
      const int64_t place = census->used.span ? numbering_place(&census->used, column) : column;
      take_value(&census->features[place], value, block->label[row]);
      is_empty = is_empty && value == 0;
    }
    census->empty_rows += is_empty;
  }
}

static int compare_classes(const void *first, const void *second) {
  const int a = ((const treadle_class_size *)first)->label, b = ((const treadle_class_size *)second)->label;
  return (a > b) - (a < b);
}

static treadle_status count_classes(treadle_context *context, const treadle_dataset *data, data_census *census) {
  treadle_class_size *classes = census->classes = allocate(data->rows, sizeof *classes);
  if (!classes) return OUT_OF_MEMORY(context);
  for (const row_block *block = data->blocks; block < data->blocks + data->block_count; block++)
    for (int64_t row = 0; row < block->rows; row++)
      classes[block->first_row + row] = (treadle_class_size){(int)block->label[row], 1};
  qsort(classes, (size_t)data->rows, sizeof *classes, compare_classes);
  census->class_count = 1;
  for (int64_t row = 1; row < data->rows; row++) {
    if (classes[row].label == classes[census->class_count - 1].label)
      classes[census->class_count - 1].rows++;
    else
      classes[census->class_count++] = classes[row];
  }
  return TREADLE_OK;
}

treadle_status census_take(treadle_context *context, const treadle_dataset *data, data_census *census) {
  TRY(compaction_choose(context, data, sizeof(column_facts) / sizeof(double), &census->used));
  census->count = census->used.span ? census->used.count : data->columns;
  census->features = allocate_zeroed(census->count + 1, sizeof *census->features);
  if (!census->features) return OUT_OF_MEMORY(context);
  for (int64_t i = 0; i < data->block_count; i++) {
    take_block(&data->blocks[i], census);
    TRY(report_progress(context, "survey", (double)(i + 1) / (double)data->block_count));
  }
  return data->survey.non_class_label.line ? TREADLE_OK : count_classes(context, data, census);
}

void census_release(data_census *census) {
  numbering_release(&census->used);
  free(census->features);
  free(census->classes);
}
