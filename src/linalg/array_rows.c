#include "linalg/array_rows.h"

#include "backend/arrays.h"
#include "base/threads.h"
#include "data/entry_order.h"

#include <string.h>

enum { ARRANGE_GRAIN = 1 << 16 }; /* entries that pay for waking a thread */

typedef struct {
  const treadle_matrix_arrays *given;
  int threads;
  arena *storage;
  int64_t *start;
  int32_t *column; /* these two are NULL while the caller's serve */
  double *value;
} arrangement;

static bool take_entries(arrangement *a, bool columns, bool values) {
  size_t entries = (size_t)a->start[a->given->rows] + 1;
  if (columns) a->column = arena_take(a->storage, entries * sizeof *a->column);
  if (values) a->value = arena_take(a->storage, entries * sizeof *a->value);
  return (!columns || a->column) && (!values || a->value);
}

/* Turns each row's count, which stands in the place of its end, into offsets. */
static void sum_counts(arrangement *a) {
  for (int64_t row = 0; row < a->given->rows; row++) a->start[row + 1] += a->start[row];
}

static bool arrange_dense(arrangement *a) {
  const treadle_matrix_arrays cells = *a->given;
  int64_t down = cells.format == TREADLE_DENSE_ROWS ? cells.stride : 1;
  int64_t across = cells.format == TREADLE_DENSE_ROWS ? 1 : cells.stride;
#pragma omp parallel for num_threads(a->threads)
  for (int64_t row = 0; row < cells.rows; row++) {
    int64_t count = 0;
    for (int64_t j = 0; j < cells.columns; j++) count += arrays_value(&cells, row * down + j * across) != 0;
    a->start[row + 1] = count;
  }
  sum_counts(a);
  if (!take_entries(a, true, true)) return false;
#pragma omp parallel for num_threads(a->threads)
  for (int64_t row = 0; row < cells.rows; row++) {
    for (int64_t j = 0, k = a->start[row], end = a->start[row + 1]; j < cells.columns && k < end; j++) {
      double value = arrays_value(&cells, row * down + j * across);
      a->column[k] = (int32_t)j;
      a->value[k] = value;
      k += value != 0; /* zeros fall at random, so a branch would be mispredicted */
    }
  }
  return true;
}

/* Closes the gaps that adding up repeats leaves. The rows are sorted. */
static void add_up_repeats(arrangement *a) {
  int64_t kept = 0;
  for (int64_t row = 0, k = 0; row < a->given->rows; row++) {
    for (int64_t first = kept; k < a->start[row + 1]; k++) {
      if (kept > first && a->column[kept - 1] == a->column[k]) {
        a->value[kept - 1] += a->value[k];
      } else {
        a->column[kept] = a->column[k];
        a->value[kept++] = a->value[k];
      }
    }
    a->start[row + 1] = kept;
  }
}

static void sort_rows(arrangement *a) {
  bool repeats = false;
#pragma omp parallel for num_threads(a->threads) schedule(dynamic, 256) reduction(|| : repeats)
  for (int64_t row = 0; row < a->given->rows; row++) {
    int64_t first = a->start[row];
    if (entries_sort(a->start[row + 1] - first, a->column + first, a->value + first) >= 0) repeats = true;
  }
  if (repeats) add_up_repeats(a);
}

static bool columns_rise(const arrangement *a) {
  const void *indices = a->given->column_of;
  treadle_index_type type = a->given->index_type;
  int falls = 0;
#pragma omp parallel for num_threads(a->threads) reduction(| : falls)
  for (int64_t row = 0; row < a->given->rows; row++)
    for (int64_t k = a->start[row] + 1, end = a->start[row + 1]; k < end; k++)
      falls |= (int32_t)index_at(indices, type, k) <= (int32_t)index_at(indices, type, k - 1); /* so on vectors */
  return !falls;
}

static bool arrange_rows(arrangement *a) {
  const treadle_matrix_arrays rows = *a->given;
  for (int64_t row = 0; row <= rows.rows; row++) a->start[row] = index_at(rows.start, rows.start_type, row);
  bool rise = columns_rise(a);
  bool lends_values = !rows.values || rows.type == TREADLE_DOUBLE;
  if (!take_entries(a, !rise || rows.index_type != TREADLE_INT32, !rise || !lends_values)) return false;
  int64_t copied = a->column || a->value ? rows.entries : 0;
#pragma omp parallel for num_threads(a->threads)
  for (int64_t k = 0; k < copied; k++) {
    if (a->column) a->column[k] = (int32_t)index_at(rows.column_of, rows.index_type, k);
    if (a->value) a->value[k] = arrays_value(&rows, k);
  }
  if (!rise) sort_rows(a);
  return true;
}

/* A counting sort of CSC or COO by row. Placing moves each row's offset to its end, so they are then moved back. */
static bool arrange_scattered(arrangement *a) {
  const treadle_matrix_arrays loose = *a->given;
  for (int64_t k = 0; k < loose.entries; k++) a->start[index_at(loose.row_of, loose.index_type, k) + 1]++;
  sum_counts(a);
  if (!take_entries(a, true, true)) return false;
  for (int64_t k = 0, line = 0; k < loose.entries; k++) {
    while (loose.start && index_at(loose.start, loose.start_type, line + 1) <= k) line++;
    int64_t place = a->start[index_at(loose.row_of, loose.index_type, k)]++;
    a->column[place] = (int32_t)(loose.start ? line : index_at(loose.column_of, loose.index_type, k));
    a->value[place] = arrays_value(&loose, k);
  }
  memmove(a->start + 1, a->start, (size_t)loose.rows * sizeof *a->start);
  a->start[0] = 0;
  sort_rows(a);
  return true;
}

bool array_rows_arrange(const treadle_matrix_arrays *arrays, int threads, arena *storage, row_block *rows) {
  size_t start_bytes = (size_t)(arrays->rows + 1) * sizeof(int64_t);
  arrangement a = {.given = arrays,
                   .threads = threads_for(threads, arrays->entries, ARRANGE_GRAIN),
                   .storage = storage,
                   .start = arena_take(storage, start_bytes)};
  if (!a.start) return false;
  memset(a.start, 0, start_bytes);
  bool fits = arrays_are_dense(arrays)        ? arrange_dense(&a)
              : arrays->format == TREADLE_CSR ? arrange_rows(&a)
                                              : arrange_scattered(&a);
  rows->start = a.start;
  rows->column = a.column ? a.column : arrays->column_of;
  rows->value = a.value ? a.value : arrays->values;
  return fits;
}
