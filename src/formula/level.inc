/* The kernels of one vector level. The file that includes this defines LEVEL_TABLE, and is compiled for that level's
 * instructions. Arithmetic is bound by the first cache, at two loads and a store an element; functions, by libmvec. */
#include "formula/arithmetic.h"
#include "formula/kernels.h"

#ifdef TREADLE_HAS_LIBMVEC
/* glibc announces its vector functions only under -ffast-math, though they do not need it. */
#define VECTORISED __attribute__((simd("notinbranch")))
VECTORISED double exp(double), log(double), sin(double), cos(double), pow(double, double);
#if __GLIBC_PREREQ(2, 35)
VECTORISED double exp2(double), expm1(double), log2(double), log10(double), log1p(double), cbrt(double);
VECTORISED double tan(double), asin(double), acos(double), atan(double), atan2(double, double), hypot(double, double);
VECTORISED double sinh(double), cosh(double), tanh(double), asinh(double), acosh(double), atanh(double);
VECTORISED double erf(double), erfc(double);
#endif
#endif

#define OPERATION(name, spelling, operands, value, ...)                                                                \
  static void kernel_##name(double *restrict results, const double *first, const double *second, const double *third,  \
                            int count) {                                                                               \
    _Pragma("omp simd") for (int i = 0; i < (count & -KERNEL_LANES); i++) {                                            \
      __attribute__((unused)) const double a = first[i], b = second[i], c = third[i];                                  \
      results[i] = (value);                                                                                            \
    }                                                                                                                  \
  }
#include "formula/operations.inc"

formula_kernel *const LEVEL_TABLE[OPERATION_COUNT] = {
#define OPERATION(name, ...) kernel_##name,
#include "formula/operations.inc"
};
