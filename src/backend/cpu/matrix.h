/* The CPU's prepared matrix.
 *
 * A sparse matrix is stored once, as lines: its rows if it is tall, its columns if it is wide. One product gathers
 * along each line and the other scatters, so both jump about only in the shorter vector, which is the likelier to
 * stay in cache. Each thread scatters into a copy of its own, and the copies are added in a fixed order. */
#ifndef TREADLE_BACKEND_CPU_MATRIX_H
#define TREADLE_BACKEND_CPU_MATRIX_H

#include "backend/cpu/cpu.h"
#include "data/rows.h"

#include <string.h>

enum { PREPARE_GRAIN = 1 << 16 }; /* entries that pay for waking a thread */

enum {
  DENSE_PITCH = 16,    /* dense rows are padded to whole vectors of the widest level */
  DENSE_TILE_ROWS = 32 /* rows that go through both halves of X'DXv while they are in cache */
};

typedef struct {
  int64_t count;
  int64_t across; /* the length of the vector that the indices point into */
  int64_t *start;
  int32_t *owner;  /* each line's row or column; NULL if they are in order. See ordering.h */
  int32_t *source; /* likewise for each index, in a matrix made from arrays */
  int32_t *index;
  uint16_t *narrow_index; /* in its place, where that reaches across */
  /* A data set's values have two halves, and those of arrays are `high` or `whole`. All are NULL if every value is 1.
   */
  float *high;
  int32_t *low;
  double *whole;
  bool raw;
} sparse_lines;

typedef enum { STORE_NO_VALUES, STORE_FLOATS, STORE_DOUBLES, STORE_HALVES } value_storage;

/* For lines whose `count` and `across` are set. Sets the last start, and returns false if memory runs out. */
bool lines_allocate(sparse_lines *lines, int64_t entries, value_storage values, bool may_narrow);

PORTABLE void lines_set_index(const sparse_lines *lines, int64_t at, int64_t index) {
  if (lines->narrow_index)
    lines->narrow_index[at] = (uint16_t)index;
  else
    lines->index[at] = (int32_t)index;
}

typedef struct {
  matrix base;
  matrix_source source; /* all zero if it was made from arrays */
  int32_t *place;       /* for each column of the source, its number here */

  sparse_lines lines;
  bool by_rows;
  /* Under LAYOUT_BY_ROWS, a row's entries in columns that no other row has come last, from its `lone_start`. */
  int64_t first_lone_column, *lone_start;

  /* Dense rows, padded with zeros to whole tiles. A data set's are floats: its double products expand the source's rows
   * as they go. */
  vectors cells;
  int64_t pitch;

  void *scratch; /* grows to what the widest product has needed */
  size_t scratch_bytes;
} cpu_matrix;

treadle_status cpu_prepare(backend *self, const matrix_source *source, matrix **x);
treadle_status cpu_prepare_arrays(backend *self, const treadle_matrix_arrays *arrays, matrix **x);
void cpu_describe_matrix(const matrix *x, treadle_matrix_info *info);
void cpu_discard(matrix *x);
treadle_status cpu_multiply(matrix *x, const product *job);

/* At least this much scratch memory, aligned to a cache line; NULL if memory runs out. */
void *cpu_scratch(cpu_matrix *x, size_t bytes);

/* Writes the DENSE_TILE_ROWS rows from `first` in full. */
PORTABLE void expand_tile(const cpu_matrix *x, int64_t first, number_type type, void *cells) {
  const treadle_dataset *data = x->source.data;
  vectors tile = {cells, x->pitch, type};
  memset(cells, 0, (size_t)(DENSE_TILE_ROWS * x->pitch) * number_bytes(type));
  row_cursor cursor = row_cursor_at(data, first);
  for (int64_t i = 0; i < least(DENSE_TILE_ROWS, data->rows - first); i++) {
    sparse_row row = row_cursor_next(&cursor);
    for (int64_t k = 0; k < row.count; k++)
      put(tile, i * tile.stride + x->place[row.column[k]], type, row.value ? row.value[k] : 1);
    if (x->source.bias >= 0) put(tile, i * tile.stride + x->place[data->columns], type, x->source.bias);
  }
}

#endif
