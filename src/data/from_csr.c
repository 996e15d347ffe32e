/* A data set from compressed sparse rows: checked, surveyed and copied a block at a time, on every core. */
#include "base/error.h"
#include "base/memory.h"
#include "base/ranks.h"
#include "base/threads.h"
#include "data/dataset.h"
#include "data/survey.h"

#include <inttypes.h>
#include <stdlib.h>

/* Rows plus entries in a block: it stays in the second-level cache from the check to the copy. */
enum { BLOCK_ITEMS = 1 << 16 };

#define REFUSE(context, ...) FAIL(context, TREADLE_ERROR_INPUT, __VA_ARGS__)

typedef struct {
  row_block block; /* points into the caller's arrays until it is stored */
  number_survey survey;
  const char *fault; /* what is wrong with its first bad row */
  int64_t faulty_row;
  bool stored;
} csr_part;

static treadle_status check_shape(treadle_context *context, const row_block *all, int64_t columns) {
  if (all->rows < (ranks_are_many(context) ? 0 : 1) || all->rows > MOST_ROWS)
    return REFUSE(context, "cannot take %" PRId64 " rows: give 1 to %" PRId64, all->rows, MOST_ROWS);
  if (columns < 0 || columns > MOST_COLUMNS)
    return REFUSE(context, "cannot take %" PRId64 " columns: give 0 to %" PRId64, columns, MOST_COLUMNS);
  if (all->rows == 0) return TREADLE_OK;
  if (!all->start || !all->label) return FAIL(context, TREADLE_ERROR_ARGUMENT, "row_start or labels is NULL");
  if (all->start[0] < 0) return REFUSE(context, "row 1: it starts at a negative offset");
  for (int64_t row = 0; row < all->rows; row++)
    if (all->start[row + 1] < all->start[row])
      return REFUSE(context, "row %" PRId64 ": it ends before it starts", row + 1);
  if (!all->column && all->start[all->rows] > 0) return FAIL(context, TREADLE_ERROR_ARGUMENT, "column_of is NULL");
  return TREADLE_OK;
}

/* Returns the number of parts, which it describes unless `parts` is NULL. */
static int64_t cut_into_parts(const row_block *all, csr_part *parts) {
  int64_t count = 0;
  for (int64_t first = 0, end = 1; end <= all->rows; end++) {
    if (end < all->rows && end - first + all->start[end] - all->start[first] < BLOCK_ITEMS) continue;
    row_block block = {first,       0,          end - first,        all->start + first,
                       all->column, all->value, all->label + first, all->group ? all->group + first : NULL};
    if (parts) parts[count] = (csr_part){.block = block, .survey = EMPTY_SURVEY};
    count++;
    first = end;
  }
  return count;
}

static const char *row_fault(const row_block *block, int64_t row, int64_t columns) {
  if (!isfinite(block->label[row])) return isnan(block->label[row]) ? "the label is NaN" : "the label is infinite";
  for (int64_t entry = block->start[row], previous = -1; entry < block->start[row + 1]; entry++) {
    int64_t column = block->column[entry];
    if (column < 0 || column >= columns) return "a column number is out of range";
    if (column <= previous) return column == previous ? "a column appears twice" : "the column numbers do not rise";
    if (block->value && !isfinite(block->value[entry]))
      return isnan(block->value[entry]) ? "a value is NaN" : "a value is infinite";
    previous = column;
  }
  return NULL;
}

static bool holds_only_ones(const row_block *block) {
  for (int64_t entry = block->start[0]; entry < block->start[block->rows]; entry++)
    if (block->value[entry] != 1) return false;
  return true;
}

static void take_part(csr_part *part, int64_t columns, bool borrows, arena *storage) {
  row_block *block = &part->block;
  if (block->value && holds_only_ones(block)) block->value = NULL;
  for (int64_t row = 0; row < block->rows; row++) {
    part->fault = row_fault(block, row, columns);
    if (part->fault) {
      part->faulty_row = block->first_row + row;
      return;
    }
    int64_t first = block->start[row], entries = block->start[row + 1] - first;
    survey_row(&part->survey, row + 1, block->label[row], entries, block->value ? block->value + first : NULL);
  }
  part->stored = borrows ? block_store_rows(block, storage) : block_store(block, storage);
}

static treadle_status take_parts(treadle_context *context, csr_part *parts, int64_t count, bool borrows,
                                 treadle_dataset *dataset) {
#pragma omp parallel num_threads(threads_for(context->threads, count, 1))
  {
    arena storage = {0};
#pragma omp for schedule(dynamic) nowait
    for (int64_t i = 0; i < count; i++) take_part(&parts[i], dataset->columns, borrows, &storage);
#pragma omp critical(adopt_arena)
    arena_adopt(&dataset->storage, &storage);
  }
  for (const csr_part *part = parts; part < parts + count; part++) {
    if (part->fault) return REFUSE(context, "row %" PRId64 ": %s", part->faulty_row + 1, part->fault);
    if (!part->stored) return OUT_OF_MEMORY(context);
    survey_extend(&dataset->survey, &part->survey, dataset->rows);
    TRY(dataset_append(context, dataset, &part->block));
  }
  return TREADLE_OK;
}

treadle_status dataset_take_rows(treadle_context *context, const row_block *all, bool borrows,
                                 treadle_dataset *dataset) {
  TRY(check_shape(context, all, dataset->columns));
  csr_part *parts = allocate(cut_into_parts(all, NULL), sizeof *parts);
  if (!parts) return OUT_OF_MEMORY(context);
  treadle_status status = take_parts(context, parts, cut_into_parts(all, parts), borrows, dataset);
  free(parts);
  return status;
}

treadle_status treadle_dataset_from_grouped_csr(treadle_context *context, int64_t rows, int64_t columns,
                                                const int64_t *row_start, const int32_t *column_of,
                                                const double *values, const double *labels, const int64_t *groups,
                                                treadle_dataset **dataset) {
  const row_block all = {
      .rows = rows, .start = row_start, .column = column_of, .value = values, .label = labels, .group = groups};
  TRY(dataset_create(context, NULL, dataset));
  (*dataset)->columns = columns;
  treadle_status status = dataset_take_rows(context, &all, false, *dataset);
  if (status != TREADLE_OK) {
    treadle_dataset_destroy(*dataset);
    *dataset = NULL;
  }
  return status;
}

treadle_status treadle_dataset_from_csr(treadle_context *context, int64_t rows, int64_t columns,
                                        const int64_t *row_start, const int32_t *column_of, const double *values,
                                        const double *labels, treadle_dataset **dataset) {
  return treadle_dataset_from_grouped_csr(context, rows, columns, row_start, column_of, values, labels, NULL, dataset);
}
