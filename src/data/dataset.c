#include "data/dataset.h"

#include "base/error.h"
#include "base/integers.h"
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

bool block_store_rows(row_block *block, arena *storage) {
  int64_t base = block->start[0];
  size_t rows = (size_t)block->rows, groups = block->group ? rows : 0;
  int64_t *start = arena_take(storage, (rows + 1 + groups) * sizeof(int64_t) + rows * sizeof(double));
  if (!start) return false;
  int64_t *group = start + rows + 1;
  double *label = (double *)(group + groups);

  for (size_t row = 0; row <= rows; row++) start[row] = block->start[row] - base;
  block->start = start;
  block->group = groups ? memcpy(group, block->group, groups * sizeof *group) : NULL;
  block->label = memcpy(label, block->label, rows * sizeof *label);
  bool is_empty = block_entries(block) == 0;
  block->value = block->value && !is_empty ? block->value + base : NULL;
  block->column = is_empty ? (const int32_t *)start : block->column + base; /* never NULL, for memcpy()'s sake */
  return true;
}

bool block_store(row_block *block, arena *storage) {
  if (!block_store_rows(block, storage)) return false;
  size_t entries = (size_t)block_entries(block), values = block->value ? entries : 0;
  if (entries == 0) return true;
  double *value = arena_take(storage, values * sizeof(double) + entries * sizeof(int32_t));
  if (!value) return false;
  block->column = memcpy(value + values, block->column, entries * sizeof *block->column);
  if (values) block->value = memcpy(value, block->value, values * sizeof *value);
  return true;
}

/* The list with room for one more item. NULL, with the list as it was, when memory runs out. */
static void *with_room(void *items, int64_t count, int64_t *capacity, size_t item_bytes) {
  if (count < *capacity) return items;
  void *moved = reallocarray(items, (size_t)(2 * *capacity + 1), item_bytes);
  if (moved) *capacity = 2 * *capacity + 1;
  return moved;
}

treadle_status dataset_append(treadle_context *context, treadle_dataset *dataset, const row_block *block) {
  row_block *blocks = with_room(dataset->blocks, dataset->block_count, &dataset->block_capacity, sizeof *blocks);
  if (!blocks) return OUT_OF_MEMORY(context);
  dataset->blocks = blocks;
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
  free(dataset->jumps);
  free(dataset->dropped);
  schema_release(&dataset->schema);
  free(dataset->name);
  free(dataset);
}

int64_t treadle_dataset_rows(const treadle_dataset *dataset) { return dataset->rows; }
int64_t treadle_dataset_columns(const treadle_dataset *dataset) { return dataset->columns; }
int64_t treadle_dataset_entries(const treadle_dataset *dataset) { return dataset->entries; }
bool treadle_dataset_has_groups(const treadle_dataset *dataset) {
  return dataset->rows > 0 && dataset->blocks[0].group;
}

treadle_status dataset_expect_on_host(treadle_context *context, const treadle_dataset *data, const char *job) {
  if (!dataset_is_on_card(data)) return TREADLE_OK;
  return FAIL(context, TREADLE_ERROR_ARGUMENT, "%s needs data on the host, but these are on a card", job);
}

const row_block *dataset_block_at(const treadle_dataset *data, int64_t row, int64_t entry) {
  int64_t found = 0, beyond = data->block_count;
  while (beyond - found > 1) {
    int64_t middle = (found + beyond) / 2;
    const row_block *block = &data->blocks[middle];
    *(block->first_row <= row && block->first_entry <= entry ? &found : &beyond) = middle;
  }
  return &data->blocks[found];
}

void dataset_copy_starts(const treadle_dataset *data, int64_t first, int64_t count, int64_t *start) {
  const row_block *block = dataset_block_at(data, first, INT64_MAX);
  for (int64_t row = first; row < first + count; row++) {
    if (row > block->first_row + block->rows) block++;
    *start++ = block->first_entry + block->start[row - block->first_row];
  }
}

void dataset_copy_entries(const treadle_dataset *data, int64_t first, int64_t count, int32_t *column, double *value) {
  const row_block *block = dataset_block_at(data, INT64_MAX, first);
  for (int64_t done = 0; done < count; block++) {
    int64_t skipped = first + done - block->first_entry, taken = least(count - done, block_entries(block) - skipped);
    if (column) memcpy(column + done, block->column + skipped, (size_t)taken * sizeof *column);
    if (value && block->value) memcpy(value + done, block->value + skipped, (size_t)taken * sizeof *value);
    for (int64_t k = 0; value && !block->value && k < taken; k++) value[done + k] = 1;
    done += taken;
  }
}

/* By the last of the first `jumps` jumps, which must not come after the row. */
static int64_t line_after_jumps(const treadle_dataset *data, int64_t jumps, int64_t row) {
  return jumps == 0 ? row + 1 : data->jumps[jumps - 1].line + (row - data->jumps[jumps - 1].row);
}

int64_t dataset_line(const treadle_dataset *data, int64_t row) {
  int64_t passed = 0, most = data->jump_count;
  while (passed < most) {
    int64_t middle = (passed + most) / 2;
    if (data->jumps[middle].row <= row)
      passed = middle + 1;
    else
      most = middle;
  }
  return data->elsewhere.lines_before + line_after_jumps(data, passed, row);
}

treadle_status dataset_set_line(treadle_context *context, treadle_dataset *dataset, int64_t row, int64_t line) {
  if (line == line_after_jumps(dataset, dataset->jump_count, row)) return TREADLE_OK;
  line_jump *jumps = with_room(dataset->jumps, dataset->jump_count, &dataset->jump_capacity, sizeof *jumps);
  if (!jumps) return OUT_OF_MEMORY(context);
  dataset->jumps = jumps;
  jumps[dataset->jump_count++] = (line_jump){row, line};
  return TREADLE_OK;
}
