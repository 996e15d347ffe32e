/* Vectors of floats or doubles on the context's device. One object may hold several columns of the same length.
 *
 * Operations run in the order in which they are called, and on a GPU may return before they finish. Those that give
 * numbers to the host wait for all that came before. */
#ifndef TREADLE_VECTOR_H
#define TREADLE_VECTOR_H

#include "treadle/context.h"

#include <stdint.h>

typedef struct treadle_vector treadle_vector;

typedef enum treadle_number_type { TREADLE_FLOAT = 0, TREADLE_DOUBLE = 1 } treadle_number_type;

/* Where the caller's arrays are. */
typedef enum treadle_memory { TREADLE_HOST = 0, TREADLE_CARD = 1 } treadle_memory;

/* Starts as zeros. Under "auto" it joins the vectors and matrices that are alive: see docs/linear-algebra.md. */
TREADLE_API treadle_status treadle_vector_create(treadle_context *context, treadle_number_type type, int64_t length,
                                                 int columns, treadle_vector **vector);

/* Works in the caller's memory, which must outlive it. Column j starts at data + j * stride, counted in numbers;
 * a stride of 0 stands for the length. */
TREADLE_API treadle_status treadle_vector_wrap(treadle_context *context, treadle_number_type type,
                                               treadle_memory memory, void *data, int64_t length, int columns,
                                               int64_t stride, treadle_vector **vector);

TREADLE_API void treadle_vector_destroy(treadle_vector *vector);

TREADLE_API int64_t treadle_vector_length(const treadle_vector *vector);
TREADLE_API int treadle_vector_columns(const treadle_vector *vector);
TREADLE_API treadle_number_type treadle_vector_type(const treadle_vector *vector);
/* "cpu" or "gpu:N". */
TREADLE_API const char *treadle_vector_device(const treadle_vector *vector);
/* For the caller's own loops or kernels: column j starts at data + j * stride, in the memory of the vector's device.
 * What lies between the columns must be left alone. */
TREADLE_API void *treadle_vector_data(const treadle_vector *vector);
TREADLE_API int64_t treadle_vector_stride(const treadle_vector *vector);

/* The host's array has the vector's type, and holds its columns one after another. */
TREADLE_API treadle_status treadle_vector_upload(treadle_context *context, treadle_vector *to, const void *from);
TREADLE_API treadle_status treadle_vector_download(treadle_context *context, void *to, const treadle_vector *from);

/* sum = x + y, where `sum` may be either of them; y = a x + y; x = a x. */
TREADLE_API treadle_status treadle_vector_add(treadle_context *context, const treadle_vector *x,
                                              const treadle_vector *y, treadle_vector *sum);
TREADLE_API treadle_status treadle_vector_axpy(treadle_context *context, double a, const treadle_vector *x,
                                               treadle_vector *y);
TREADLE_API treadle_status treadle_vector_scale(treadle_context *context, double a, treadle_vector *x);

/* Each gives one number for each column, summed in double and in a fixed order. The norm is Euclidean. */
TREADLE_API treadle_status treadle_vector_dot(treadle_context *context, const treadle_vector *x,
                                              const treadle_vector *y, double *dots);
TREADLE_API treadle_status treadle_vector_norm(treadle_context *context, const treadle_vector *x, double *norms);
TREADLE_API treadle_status treadle_vector_sum(treadle_context *context, const treadle_vector *x, double *sums);

#endif
