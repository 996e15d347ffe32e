#include "data/rows.h"

row_cursor row_cursor_at(const treadle_dataset *data, int64_t row) {
  const row_block *block = dataset_block_at(data, row, INT64_MAX);
  return (row_cursor){block, row - block->first_row};
}

static int64_t entries_before(const treadle_dataset *data, int64_t row) {
  row_cursor at = row_cursor_at(data, row);
  return at.block->first_entry + at.block->start[at.row];
}

row_range rows_between(const treadle_dataset *data, int64_t first, int64_t end) {
  int64_t first_entry = entries_before(data, first);
  return (row_range){first, end - first, first_entry, entries_before(data, end) - first_entry};
}

row_range rows_within(const treadle_dataset *data, int64_t first, int64_t entries, int extra) {
  int64_t end = first, beyond = data->rows + 1;
  while (beyond - end > 1) {
    int64_t middle = (end + beyond) / 2;
    row_range tried = rows_between(data, first, middle);
    *(tried.entries + extra * tried.count <= entries ? &end : &beyond) = middle;
  }
  return rows_between(data, first, end);
}
