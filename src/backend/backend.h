/* What a back end does for training. Its memory is opaque to the algorithms above it.
 * Operations run in order, but may return before they finish; a download waits for all that came before. */
#ifndef TREADLE_BACKEND_BACKEND_H
#define TREADLE_BACKEND_BACKEND_H

#include "backend/planes.h"
#include "backend/sweeps.h"
#include "base/context.h"
#include "data/dataset.h"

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
} matrix_source;

/* The start of each back end's own matrix. Columns without entries are left out, and the rest are renumbered from
 * the fullest to the emptiest, so that the weights most in demand share a cache. */
typedef struct {
  backend *owner;
  int64_t rows, columns;
  int32_t *source_column; /* for each column, its number in the source; in the back end's memory */
  bool dense;
  bool double_only;
} matrix;

typedef enum {
  PRODUCT_PLAIN,      /* out = X in */
  PRODUCT_TRANSPOSED, /* out = X' in */
  PRODUCT_DIAGONAL,   /* out = the diagonal of X' diag(in) X */
  PRODUCT_NORMAL      /* out = X' diag(middle) X in */
} product_kind;

/* All its vectors have the same type. */
typedef struct {
  product_kind kind;
  column_set columns;
  vectors in, middle, out;
} product;

typedef struct {
  treadle_status (*allocate)(backend *self, size_t bytes, void **memory); /* zeroed */
  void (*release)(backend *self, void *memory);
  treadle_status (*upload)(backend *self, void *to, const void *from, size_t bytes);
  treadle_status (*download)(backend *self, void *to, const void *from, size_t bytes);

  /* After a failure too, the caller discards the matrix if it is not NULL. */
  treadle_status (*prepare)(backend *self, const matrix_source *source, matrix **x);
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
