/* Reads a caller's arrays on the host an entry at a time, whatever their format. */
#ifndef TREADLE_BACKEND_CPU_ENTRY_CURSOR_H
#define TREADLE_BACKEND_CPU_ENTRY_CURSOR_H

#include "backend/arrays.h"

typedef struct {
  int64_t row, column;
  double value;
} matrix_entry;

/* `line` is the row or column that the format goes by. */
typedef struct {
  treadle_matrix_arrays arrays;
  int64_t next, end, line, line_end;
} entry_cursor;

static inline bool goes_by_rows(const treadle_matrix_arrays *arrays) {
  return arrays->format == TREADLE_CSR || arrays->format == TREADLE_DENSE_ROWS;
}

static inline int64_t line_start(const treadle_matrix_arrays *arrays, int64_t line) {
  if (arrays->start) return index_at(arrays->start, arrays->start_type, line);
  return line * (goes_by_rows(arrays) ? arrays->columns : arrays->rows);
}

/* Over share `part` of `parts` equal shares. */
static inline entry_cursor entry_cursor_over(const treadle_matrix_arrays *arrays, int part, int parts) {
  int64_t k = share_start(arrays->entries, part, parts), end = share_start(arrays->entries, part + 1, parts);
  if (arrays->format == TREADLE_COO) return (entry_cursor){*arrays, k, end, 0, end};
  int64_t low = 0, high = goes_by_rows(arrays) ? arrays->rows : arrays->columns;
  while (low < high) { /* to the first line that starts at k or later */
    int64_t middle = (low + high) / 2;
    if (line_start(arrays, middle) < k)
      low = middle + 1;
    else
      high = middle;
  }
  return (entry_cursor){*arrays, k, end, low - 1, line_start(arrays, low)};
}

PORTABLE matrix_entry entry_cursor_next(entry_cursor *cursor) {
  const treadle_matrix_arrays *arrays = &cursor->arrays;
  int64_t k = cursor->next++;
  while (k >= cursor->line_end) cursor->line_end = line_start(arrays, ++cursor->line + 1);
  int64_t line = cursor->line;
  if (arrays_are_dense(arrays)) {
    int64_t across = k - line_start(arrays, line);
    double value = arrays_value(arrays, line * arrays->stride + across);
    return goes_by_rows(arrays) ? (matrix_entry){line, across, value} : (matrix_entry){across, line, value};
  }
  return (matrix_entry){arrays->row_of ? index_at(arrays->row_of, arrays->index_type, k) : line,
                        arrays->column_of ? index_at(arrays->column_of, arrays->index_type, k) : line,
                        arrays_value(arrays, k)};
}

#endif
