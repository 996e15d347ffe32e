/* Builds the CPU's matrix from a caller's arrays, in their one precision. Entries that share a cell stay apart. */
#include "backend/arrays.h"
#include "backend/cpu/matrix.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"

#include <stdlib.h>

typedef struct {
  int64_t row, column;
  double value;
} matrix_entry;

/* Walks over the entries of any format in their order. `line` is the row or column that the format goes by. */
typedef struct {
  treadle_matrix_arrays arrays;
  int64_t next, end, line, line_end;
} entry_cursor;

static bool goes_by_rows(const treadle_matrix_arrays *arrays) {
  return arrays->format == TREADLE_CSR || arrays->format == TREADLE_DENSE_ROWS;
}

static int64_t line_start(const treadle_matrix_arrays *arrays, int64_t line) {
  if (arrays->start) return index_at(arrays->start, arrays->start_type, line);
  return line * (goes_by_rows(arrays) ? arrays->columns : arrays->rows);
}

/* Over share `part` of `parts` equal shares. */
static entry_cursor entry_cursor_over(const treadle_matrix_arrays *arrays, int part, int parts) {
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

static bool has_only_ones(const treadle_matrix_arrays *arrays) {
  if (arrays_are_dense(arrays)) return false;
  for (int64_t k = 0; arrays->values && k < arrays->entries; k++)
    if (arrays_value(arrays, k) != 1) return false;
  return true;
}

PORTABLE int64_t line_of(const cpu_matrix *x, matrix_entry entry) { return x->by_rows ? entry.row : entry.column; }

PORTABLE void store_entry(const cpu_matrix *x, int64_t at, matrix_entry entry) {
  lines_set_index(&x->lines, at, x->by_rows ? entry.column : entry.row);
  if (x->lines.high) x->lines.high[at] = (float)entry.value;
  if (x->lines.whole) x->lines.whole[at] = entry.value;
}

static void copy_lines(const cpu_matrix *x, const treadle_matrix_arrays *arrays, int threads) {
  for (int64_t line = 0; line < x->lines.count; line++) x->lines.start[line] = line_start(arrays, line);
#pragma omp parallel for num_threads(threads)
  for (int part = 0; part < threads; part++)
    for (entry_cursor cursor = entry_cursor_over(arrays, part, threads); cursor.next < cursor.end;) {
      int64_t at = cursor.next;
      store_entry(x, at, entry_cursor_next(&cursor));
    }
}

/* A stable counting sort, so the lines are the same on any count of threads. */
static bool sort_into_lines(const cpu_matrix *x, const treadle_matrix_arrays *arrays, int threads) {
  int64_t lines = x->lines.count, at = 0;
  int parts = threads_for(threads, arrays->entries, 2 * lines + 1); /* so that the counts do not outweigh the indices */
  int64_t *next = allocate_zeroed(parts * lines, sizeof *next);
  if (!next) return false;
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; part++)
    for (entry_cursor cursor = entry_cursor_over(arrays, part, parts); cursor.next < cursor.end;)
      next[part * lines + line_of(x, entry_cursor_next(&cursor))]++;
  for (int64_t line = 0; line < lines; line++) {
    x->lines.start[line] = at;
    for (int part = 0; part < parts; part++) {
      int64_t count = next[part * lines + line];
      next[part * lines + line] = at;
      at += count;
    }
  }
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; part++)
    for (entry_cursor cursor = entry_cursor_over(arrays, part, parts); cursor.next < cursor.end;) {
      matrix_entry entry = entry_cursor_next(&cursor);
      store_entry(x, next[part * lines + line_of(x, entry)]++, entry);
    }
  free(next);
  return true;
}

static bool store_sparse(cpu_matrix *x, const treadle_matrix_arrays *arrays, int threads) {
  x->by_rows = arrays->columns <= WIDE_RATIO * arrays->rows;
  x->lines = (sparse_lines){.count = x->by_rows ? arrays->rows : arrays->columns,
                            .across = x->by_rows ? arrays->columns : arrays->rows};
  value_storage values = arrays->type == TREADLE_DOUBLE ? STORE_DOUBLES : STORE_FLOATS;
  if (!lines_allocate(&x->lines, arrays->entries, has_only_ones(arrays) ? STORE_NO_VALUES : values, true)) return false;
  if (arrays->format == TREADLE_COO || goes_by_rows(arrays) != x->by_rows) return sort_into_lines(x, arrays, threads);
  copy_lines(x, arrays, threads);
  return true;
}

static bool store_dense(cpu_matrix *x, const treadle_matrix_arrays *arrays, int threads) {
  number_type type = number_type_of(arrays->type);
  int64_t cells = round_up(arrays->rows, DENSE_TILE_ROWS) * x->pitch;
  x->cells = (vectors){allocate(cells, number_bytes(type)), x->pitch, type};
  if (!x->cells.data) return false;
  memset(x->cells.data, 0, (size_t)cells * number_bytes(type));
#pragma omp parallel for num_threads(threads)
  for (int part = 0; part < threads; part++)
    for (entry_cursor cursor = entry_cursor_over(arrays, part, threads); cursor.next < cursor.end;) {
      matrix_entry entry = entry_cursor_next(&cursor);
      put(x->cells, entry.row * x->pitch + entry.column, type, entry.value);
    }
  return true;
}

/* A zero in place of a missing entry would turn infinity into NaN, so each cell must have exactly one. */
static bool fills_every_cell(const treadle_matrix_arrays *arrays) {
  if (arrays_are_dense(arrays)) return true;
  if (arrays->entries == 0 || arrays->entries != arrays->rows * arrays->columns) return false;
  uint8_t *seen = allocate_zeroed(divide_up(arrays->entries, 8), 1);
  bool distinct = seen != NULL;
  for (entry_cursor cursor = entry_cursor_over(arrays, 0, 1); distinct && cursor.next < cursor.end;) {
    matrix_entry entry = entry_cursor_next(&cursor);
    int64_t cell = entry.row * arrays->columns + entry.column;
    distinct = !(seen[cell / 8] >> cell % 8 & 1);
    seen[cell / 8] |= (uint8_t)(1 << cell % 8);
  }
  free(seen);
  return distinct;
}

/* With very few rows or columns, lines are smaller and faster than tiles that are mostly padding. */
static bool suits_dense(const cpu_matrix *x, const treadle_matrix_arrays *arrays) {
  double padded = (double)round_up(arrays->rows, DENSE_TILE_ROWS) * (double)x->pitch;
  return (double)arrays->entries >= DENSE_SHARE * padded && fills_every_cell(arrays);
}

treadle_status cpu_prepare_arrays(backend *self, const treadle_matrix_arrays *arrays, matrix **x) {
  cpu_matrix *made = allocate_zeroed(1, sizeof *made);
  *x = (matrix *)made;
  if (!made) return OUT_OF_MEMORY(self->context);
  made->base = (matrix){.owner = self, .rows = arrays->rows, .columns = arrays->columns};
  made->pitch = round_up(greatest(1, arrays->columns), DENSE_PITCH);
  made->base.dense = suits_dense(made, arrays);
  int threads = threads_for(((cpu_backend *)self)->threads, arrays->entries, PREPARE_GRAIN);
  bool done = made->base.dense ? store_dense(made, arrays, threads) : store_sparse(made, arrays, threads);
  return done ? TREADLE_OK : OUT_OF_MEMORY(self->context);
}
