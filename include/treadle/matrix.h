/* A matrix that is prepared once, on the context's device, for many products. */
#ifndef TREADLE_MATRIX_H
#define TREADLE_MATRIX_H

#include "treadle/vector.h"

#include <stddef.h>

typedef struct treadle_matrix treadle_matrix;

typedef enum treadle_matrix_format {
  TREADLE_CSR = 0,          /* row i holds entries start[i] to start[i + 1] - 1; reads `start` and `column_of` */
  TREADLE_CSC = 1,          /* likewise by columns; reads `start` and `row_of` */
  TREADLE_COO = 2,          /* reads `row_of` and `column_of` */
  TREADLE_DENSE_ROWS = 3,   /* cell (i, j) is values[i * stride + j] */
  TREADLE_DENSE_COLUMNS = 4 /* cell (i, j) is values[j * stride + i] */
} treadle_matrix_format;

typedef enum treadle_index_type { TREADLE_INT32 = 0, TREADLE_INT64 = 1 } treadle_index_type;

/* The caller's arrays. Indices count from 0 and come in any order; entries that share a cell add up. */
typedef struct treadle_matrix_arrays {
  size_t size;
  treadle_matrix_format format;
  treadle_number_type type; /* of the values, and of the vectors that the matrix multiplies */
  treadle_memory memory;
  treadle_index_type start_type, index_type;
  int64_t rows, columns;
  int64_t entries; /* of a sparse format */
  int64_t stride;  /* of a dense format; 0 if nothing lies between its rows or columns */
  const void *start, *row_of, *column_of;
  const void *values; /* in a sparse format, NULL when all are 1 */
} treadle_matrix_arrays;
#define TREADLE_MATRIX_ARRAYS_INIT                                                                                     \
  {                                                                                                                    \
    sizeof(treadle_matrix_arrays), TREADLE_CSR, TREADLE_FLOAT, TREADLE_HOST, TREADLE_INT32, TREADLE_INT32, 0, 0, 0, 0, \
        NULL, NULL, NULL, NULL                                                                                         \
  }

typedef struct treadle_matrix_info {
  size_t size;
  int64_t rows, columns, entries;
  treadle_number_type type;
  char device[16];                        /* "cpu" or "gpu:N" */
  char layout[32], transposed_layout[32]; /* what A and A' are multiplied from: see docs/linear-algebra.md */
  int64_t bytes;                          /* of the device's memory */
} treadle_matrix_info;
#define TREADLE_MATRIX_INFO_INIT                                                                                       \
  { sizeof(treadle_matrix_info), 0, 0, 0, TREADLE_FLOAT, "", "", "", 0 }

/* Checks the arrays and lays the matrix out. It keeps no pointer to them. */
TREADLE_API treadle_status treadle_matrix_prepare(treadle_context *context, const treadle_matrix_arrays *arrays,
                                                  treadle_matrix **matrix);
TREADLE_API void treadle_matrix_destroy(treadle_matrix *matrix);

TREADLE_API treadle_status treadle_matrix_describe(treadle_context *context, const treadle_matrix *matrix,
                                                   treadle_matrix_info *info);

/* y = a A x + b y, for each column of x and y, which must not overlap. When b is 0, y is not read. */
TREADLE_API treadle_status treadle_matrix_multiply(treadle_context *context, double a, treadle_matrix *matrix,
                                                   const treadle_vector *x, double b, treadle_vector *y);
/* y = a A' x + b y. */
TREADLE_API treadle_status treadle_matrix_multiply_transposed(treadle_context *context, double a,
                                                              treadle_matrix *matrix, const treadle_vector *x, double b,
                                                              treadle_vector *y);
/* y = a A' diag(d) A x + b y, with a column of d for each of x. It reads A once where the layout allows. */
TREADLE_API treadle_status treadle_matrix_multiply_normal(treadle_context *context, double a, treadle_matrix *matrix,
                                                          const treadle_vector *d, const treadle_vector *x, double b,
                                                          treadle_vector *y);

#endif
