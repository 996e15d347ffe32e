/* A data set's rows, one at a time or by the stretch, whatever blocks they lie in. */
#ifndef TREADLE_DATA_ROWS_H
#define TREADLE_DATA_ROWS_H

#include "data/dataset.h"

typedef struct {
  const row_block *block;
  int64_t row; /* within the block */
} row_cursor;

typedef struct {
  int64_t count;
  const int32_t *column;
  const double *value; /* NULL when all are 1 */
} sparse_row;

row_cursor row_cursor_at(const treadle_dataset *data, int64_t row);

static inline sparse_row row_cursor_next(row_cursor *cursor) {
  if (cursor->row == cursor->block->rows) *cursor = (row_cursor){cursor->block + 1, 0};
  const row_block *block = cursor->block;
  int64_t first = block->start[cursor->row++];
  return (sparse_row){block->start[cursor->row] - first, block->column + first,
                      block->value ? block->value + first : NULL};
}

typedef struct {
  int64_t first, count;
  int64_t first_entry, entries;
} row_range;

row_range rows_between(const treadle_dataset *data, int64_t first, int64_t end);

static inline row_range rows_all(const treadle_dataset *data) { return (row_range){0, data->rows, 0, data->entries}; }

/* As many rows from `first` on as have no more than `entries` together, if each has `extra` besides its own. */
row_range rows_within(const treadle_dataset *data, int64_t first, int64_t entries, int extra);

#endif
