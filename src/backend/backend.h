/* What a back end does for training. Its memory is opaque to the algorithms above it.
 * Operations run in order, but may return before they finish; a download waits for all that came before. */
#ifndef TREADLE_BACKEND_BACKEND_H
#define TREADLE_BACKEND_BACKEND_H

#include "backend/planes.h"
#include "backend/sweeps.h"
#include "base/context.h"
#include "data/rows.h"
#include "treadle/matrix.h"

typedef struct backend backend;

/* A method that takes the CPU's sparse lines one at a time says which they must be. */
typedef enum { LAYOUT_FOR_PRODUCTS, LAYOUT_BY_ROWS, LAYOUT_BY_COLUMNS } matrix_layout;

/* Data to prepare: the set's own columns, then a constant one unless `bias` is negative. */
typedef struct {
  const treadle_dataset *data; /* outlives the matrix */
  double bias;
  int64_t columns, entries; /* counting the bias */
  bool all_ones;
  bool raw; /* some value is beyond float's range: see values.h */
  matrix_layout layout;
  int64_t room; /* unless it is 0, a GPU keeps the matrix to about so many bytes, and streams the rows that are left */
} matrix_source;

/* That some of its rows have, counting the bias. */
static inline int64_t source_entries(const matrix_source *source, row_range rows) {
  return rows.entries + (source->bias >= 0 ? rows.count : 0);
}

/* The start of each back end's own matrix.
 *
 * One made from a data set serves both precisions. Its columns without entries are left out, and the rest are
 * renumbered from the fullest to the emptiest, so that the weights most in demand share a cache.
 *
 * One made from arrays has their precision and their ordering, and no `source_column`. Its vectors need no padding,
 * and a cell that holds no entry takes no part in a sum, even against NaN or infinity. */
typedef struct {
  backend *owner;
  int64_t rows, columns;
  int32_t *source_column; /* for each column, its number in the source; in the back end's memory */
  bool dense;
  bool double_only;
  bool is_split;            /* it was prepared within a room */
  int64_t streamed_entries; /* that cross the bus for every product */
} matrix;

typedef enum {
  PRODUCT_PLAIN,      /* out = X in */
  PRODUCT_TRANSPOSED, /* out = X' in */
  PRODUCT_DIAGONAL,   /* out = the diagonal of X' diag(in) X */
  PRODUCT_NORMAL      /* out = X' diag(middle) X in */
} product_kind;

/* out = times * result + kept * out, where `out` is not read if `kept` is 0. */
typedef struct {
  double times, kept;
} product_blend;

/* All its vectors have the same type. */
typedef struct {
  product_kind kind;
  column_set columns;
  vectors in, middle, out;
  const product_blend *blend; /* NULL for the result alone; only for a matrix made from arrays */
} product;

static inline product_blend blend_of(const product *asked) {
  return asked->blend ? *asked->blend : (product_blend){1, 0};
}

/* The same product with a matrix that begins at this row. */
static inline product product_from_row(const product *asked, int64_t row) {
  product rest = *asked;
  vectors *by_row = asked->kind == PRODUCT_PLAIN ? &rest.out : asked->kind == PRODUCT_NORMAL ? &rest.middle : &rest.in;
  by_row->data = (char *)by_row->data + (size_t)row * number_bytes(by_row->type);
  return rest;
}

typedef struct {
  treadle_status (*allocate)(backend *self, size_t bytes, void **memory); /* zeroed */
  void (*release)(backend *self, void *memory);
  treadle_status (*upload)(backend *self, void *to, const void *from, size_t bytes);
  treadle_status (*download)(backend *self, void *to, const void *from, size_t bytes);

  /* After a failure too, the caller discards the matrix if it is not NULL. */
  treadle_status (*prepare)(backend *self, const matrix_source *source, matrix **x);
  /* Likewise. Pointers that the format does not read are NULL, a dense `stride` is not 0, both sizes are below 2^31,
   * and indices on the host have been checked. */
  treadle_status (*prepare_arrays)(backend *self, const treadle_matrix_arrays *arrays, matrix **x);
  void (*describe)(const matrix *x, treadle_matrix_info *info); /* the layouts and the bytes */
  void (*discard)(matrix *x);
  treadle_status (*multiply)(matrix *x, const product *job);
  treadle_status (*run_sweep)(backend *self, const sweep *job);
  treadle_status (*add_plane)(backend *self, const plane_job *job);

  const struct ranked_table *ranked; /* see ranked_passes.h */
} backend_table;

struct backend {
  const backend_table *table;
  treadle_context *context;
  char name[16]; /* "cpu" or "gpu:N" */
};

/* From this share of cells filled, a dense layout is faster than a sparse one and within the same memory. */
#define DENSE_SHARE 0.3

#endif
