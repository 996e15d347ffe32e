/* A data set prepared once for many products. */
#ifndef TREADLE_LINALG_MATRIX_H
#define TREADLE_LINALG_MATRIX_H

#include "backend/backend.h"

/* A constant column of `bias` follows the set's own, unless that is negative. `data` must outlive the matrix. */
treadle_status matrix_prepare(backend *owner, const treadle_dataset *data, double bias, matrix **x);
/* The same in two steps, between which the layout or the room can be set. */
matrix_source matrix_source_of(const treadle_dataset *data, double bias);
treadle_status matrix_prepare_from(backend *owner, const matrix_source *source, matrix **x);
void matrix_discard(matrix *x);

/* A new host array that gives each of the matrix's columns its number in the data set. */
treadle_status matrix_source_columns(const matrix *x, int32_t **source_column);

static inline treadle_status matrix_multiply(matrix *x, const product *job) {
  return job->columns.count ? x->owner->table->multiply(x, job) : TREADLE_OK;
}

/* The job on the first `width` columns of its blocks, however many that is, in place of its own set. */
treadle_status matrix_multiply_columns(matrix *x, const product *job, int width);

/* Likewise, for any kind but PRODUCT_NORMAL. */
static inline treadle_status matrix_multiply_all(matrix *x, product_kind kind, vectors in, vectors out, int width) {
  return matrix_multiply_columns(x, &(product){.kind = kind, .in = in, .out = out}, width);
}

#endif
