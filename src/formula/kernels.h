/* The interpreter's loops: one for each operation, at each vector level. */
#ifndef TREADLE_FORMULA_KERNELS_H
#define TREADLE_FORMULA_KERNELS_H

#include "formula/operations.h"

/* The widest vector. A count is always a multiple of it, since a scalar tail would round differently from libmvec. */
enum { KERNEL_LANES = 8 };

typedef void formula_kernel(double *restrict results, const double *first, const double *second, const double *third,
                            int count);

extern formula_kernel *const formula_kernels_plain[OPERATION_COUNT];
extern formula_kernel *const formula_kernels_avx2[OPERATION_COUNT];
extern formula_kernel *const formula_kernels_avx512[OPERATION_COUNT];

#endif
