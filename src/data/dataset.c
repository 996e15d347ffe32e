#include "data/dataset.h"

#include "base/error.h"
#include "base/memory.h"
#include "data/survey.h"

#include <stdlib.h>
#include <string.h>

treadle_status dataset_create(treadle_context *context, const char *name, treadle_dataset **dataset) {
  char *copy = name ? strdup(name) : NULL;
  *dataset = copy || !name ? allocate(1, sizeof **dataset) : NULL;
  if (!*dataset) {
    free(copy);
    return OUT_OF_MEMORY(context);
  }
  **dataset = (treadle_dataset){.name = copy, .all_ones = true, .survey = EMPTY_SURVEY};
  return TREADLE_OK;
}

bool block_store(row_block *block, arena *storage) {
  int64_t base = block->start[0];
  size_t rows = (size_t)block->rows, entries = (size_t)(block->start[rows] - base);
  size_t values = block->value ? entries : 0;
  int64_t *start =
      arena_take(storage, (rows + 1) * sizeof(int64_t) + (rows + values) * sizeof(double) + entries * sizeof(int32_t));
  if (!start) return false;
  double *label = (double *)(start + rows + 1), *value = label + rows;
  int32_t *column = (int32_t *)(value + values);

  for (size_t row = 0; row <= rows; row++) start[row] = block->start[row] - base;
  block->start = start;
  block->label = memcpy(label, block->label, rows * sizeof *label);
  block->value = values ? memcpy(value, block->value + base, values * sizeof *value) : NULL;
  block->column = entries ? memcpy(column, block->column + base, entries * sizeof *column) : column;
  return true;
}

treadle_status dataset_append(treadle_context *context, treadle_dataset *dataset, const row_block *block) {
  if (dataset->block_count == dataset->block_capacity) {
    int64_t capacity = 2 * dataset->block_capacity + 1;
    row_block *blocks = realloc(dataset->blocks, (size_t)capacity * sizeof *blocks);
    if (!blocks) return OUT_OF_MEMORY(context);
    dataset->blocks = blocks;
    dataset->block_capacity = capacity;
  }
  row_block *added = &dataset->blocks[dataset->block_count++];
  *added = *block;
  added->first_row = dataset->rows;
  added->first_entry = dataset->entries;
  dataset->rows += block->rows;
  dataset->entries += block_entries(block);
  if (block->value) dataset->all_ones = false;
  return TREADLE_OK;
}

void treadle_dataset_destroy(treadle_dataset *dataset) {
  if (!dataset) return;
  arena_release(&dataset->storage);
  free(dataset->blocks);
  free(dataset->name);
  free(dataset);
}

int64_t treadle_dataset_rows(const treadle_dataset *dataset) { return dataset->rows; }
int64_t treadle_dataset_columns(const treadle_dataset *dataset) { return dataset->columns; }
int64_t treadle_dataset_entries(const treadle_dataset *dataset) { return dataset->entries; }

int64_t dataset_line(const treadle_dataset *data, int64_t row) {
  (void)data;
  return row + 1;
}
