/* Builds the CPU's matrix from a caller's arrays, in their one precision. Entries that share a cell stay apart. */
#include "backend/column_census.h"
#include "backend/cpu/entry_cursor.h"
#include "backend/cpu/ordering.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"

#include <stdlib.h>

/* The least that holds every value exactly. Graphs have only ones, and counts and stencils fit in floats. */
static value_storage storage_for(const treadle_matrix_arrays *arrays) {
  value_storage storage = arrays->type == TREADLE_DOUBLE ? STORE_DOUBLES : STORE_FLOATS;
  if (arrays_are_dense(arrays)) return storage;
  int64_t k = arrays->values ? 0 : arrays->entries;
  while (k < arrays->entries && arrays_value(arrays, k) == 1) k++;
  if (k == arrays->entries) return STORE_NO_VALUES;
  for (; storage == STORE_DOUBLES && k < arrays->entries; k++)
    if (arrays_value(arrays, k) != (float)arrays_value(arrays, k)) return STORE_DOUBLES;
  return STORE_FLOATS;
}

PORTABLE int64_t line_of(const cpu_matrix *x, matrix_entry entry) { return x->by_rows ? entry.row : entry.column; }

PORTABLE int64_t index_of(const cpu_matrix *x, matrix_entry entry) { return x->by_rows ? entry.column : entry.row; }

/* Whether the first eighth of the places have half of the entries. */
static bool is_skewed(const int32_t *count, const int32_t *source, int64_t indices) {
  int64_t excess = 0;
  for (int64_t place = 0; place < indices; place++) excess += (place < indices / 8 ? 1 : -1) * count[source[place]];
  return excess > 0;
}

/* Renumbers the indices from the fullest if some are far fuller than the rest. Otherwise the caller's order is likely
 * to have more locality, as a mesh's has. Each product then permutes a vector, which only many entries pay for. */
static bool renumber_indices(cpu_matrix *x, const treadle_matrix_arrays *arrays) {
  enum { CACHED_INDICES = 4096, PAYING_ENTRIES = 32, SAMPLE_SHARES = 4096 };
  int64_t indices = x->lines.across;
  if (indices <= CACHED_INDICES || arrays->entries < PAYING_ENTRIES * indices) return true;
  int32_t *count = allocate(indices, sizeof *count), *place = allocate(indices, sizeof *place), *source = NULL;
  if (count && place) {
    for (int64_t index = 0; index < indices; index++) count[index] = 1; /* so that each gets a place */
    int step = (int)least(arrays->entries / (PAYING_ENTRIES * indices), SAMPLE_SHARES / 64);
    for (int share = 0; share < SAMPLE_SHARES; share += step)
      for (entry_cursor cursor = entry_cursor_over(arrays, share, SAMPLE_SHARES); cursor.next < cursor.end;) {
        int32_t *seen = &count[index_of(x, entry_cursor_next(&cursor))];
        *seen += *seen < INT32_MAX;
      }
    source = order_by_fullness(memcpy(place, count, (size_t)indices * sizeof *place), indices).source;
  }
  bool done = source != NULL;
  if (done && is_skewed(count, source, indices)) {
    x->place = place;
    x->lines.source = source;
  } else {
    free(place);
    free(source);
  }
  free(count);
  return done;
}

PORTABLE void store_entry(const cpu_matrix *x, int64_t at, matrix_entry entry) {
  lines_set_index(&x->lines, at, x->place ? x->place[index_of(x, entry)] : index_of(x, entry));
  if (x->lines.high) x->lines.high[at] = (float)entry.value;
  if (x->lines.whole) x->lines.whole[at] = entry.value;
}

/* For a format that goes by the same lines. */
static bool copy_lines(cpu_matrix *x, const treadle_matrix_arrays *arrays, int threads) {
  for (int64_t line = 0; line < x->lines.count; line++) x->lines.start[line] = line_start(arrays, line);
  int64_t *shift = order_lines_by_length(&x->lines, threads);
  if (!shift) return false;
  for (int64_t line = 0; line < x->lines.count; line++) shift[line] -= line_start(arrays, line);
#pragma omp parallel for num_threads(threads)
  for (int part = 0; part < threads; part++)
    for (entry_cursor cursor = entry_cursor_over(arrays, part, threads); cursor.next < cursor.end;) {
      int64_t k = cursor.next;
      matrix_entry entry = entry_cursor_next(&cursor);
      store_entry(x, k + shift[cursor.line], entry);
    }
  free(shift);
  return true;
}

/* Sets where each line starts, and turns each part's count into its offset within that line. */
static void lay_out_lines(const sparse_lines *lines, int64_t *count, int parts) {
  for (int64_t line = 0, at = 0; line < lines->count; line++) {
    lines->start[line] = at;
    for (int part = 0; part < parts; part++) {
      int64_t entries = count[part * lines->count + line];
      count[part * lines->count + line] = at - lines->start[line];
      at += entries;
    }
  }
}

/* A stable counting sort, so the lines are the same on any count of threads. */
static bool sort_into_lines(cpu_matrix *x, const treadle_matrix_arrays *arrays, int threads) {
  int64_t lines = x->lines.count;
  int parts = threads_for(threads, arrays->entries, 2 * lines + 1); /* so that the counts do not outweigh the entries */
  int64_t *offset = allocate_zeroed(parts * lines, sizeof *offset);
  if (!offset) return false;
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; part++)
    for (entry_cursor cursor = entry_cursor_over(arrays, part, parts); cursor.next < cursor.end;)
      offset[part * lines + line_of(x, entry_cursor_next(&cursor))]++;
  lay_out_lines(&x->lines, offset, parts);
  int64_t *position = order_lines_by_length(&x->lines, threads);
  bool placed = position != NULL;
#pragma omp parallel for num_threads(parts)
  for (int part = 0; part < parts; part++)
    for (entry_cursor cursor = entry_cursor_over(arrays, part, parts); placed && cursor.next < cursor.end;) {
      matrix_entry entry = entry_cursor_next(&cursor);
      store_entry(x, position[line_of(x, entry)] + offset[part * lines + line_of(x, entry)]++, entry);
    }
  free(position);
  free(offset);
  return placed;
}

static bool store_sparse(cpu_matrix *x, const treadle_matrix_arrays *arrays, int threads) {
  x->by_rows = arrays->columns <= WIDE_RATIO * arrays->rows;
  x->lines = (sparse_lines){.count = x->by_rows ? arrays->rows : arrays->columns,
                            .across = x->by_rows ? arrays->columns : arrays->rows};
  if (!lines_allocate(&x->lines, arrays->entries, storage_for(arrays), true)) return false;
  if (!renumber_indices(x, arrays)) return false;
  bool has_these_lines = arrays->format != TREADLE_COO && goes_by_rows(arrays) == x->by_rows;
  bool done = has_these_lines ? copy_lines(x, arrays, threads) : sort_into_lines(x, arrays, threads);
  free(x->place);
  x->place = NULL;
  return done;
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
