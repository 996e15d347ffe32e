/* What the values in operations.inc need besides the C library. */
#ifndef TREADLE_FORMULA_ARITHMETIC_H
#define TREADLE_FORMULA_ARITHMETIC_H

#include "base/integers.h"
#include "formula/bessel.h"

#include <math.h>
#include <stdbool.h>

/* For the operations to which C gives a value at NaN. */
PORTABLE double strict(double a, double b, double value) { return isunordered(a, b) ? NAN : value; }

PORTABLE double lesser(double a, double b) { return strict(a, b, a < b ? a : b); }
PORTABLE double greater(double a, double b) { return strict(a, b, a > b ? a : b); }
PORTABLE double sign_of(double a) { return strict(a, a, (a > 0 ? 1.0 : 0.0) - (a < 0 ? 1.0 : 0.0)); }

PORTABLE double choose(double condition, double then, double otherwise) {
  return strict(condition, condition, condition != 0 ? then : otherwise);
}

/* A vector cosine can exceed 1 by a rounding, which would leave sqrt(1 - cos(x)) undefined. NaN passes through.
 * CUDA's functions keep within 1 by themselves, which a test checks. */
PORTABLE double within_unit(double a) {
#ifdef __CUDA_ARCH__
  return a;
#else
  return fabs(a) > 1 ? copysign(1.0, a) : a;
#endif
}

/* Has the sign of b, so that it is periodic in a. */
PORTABLE double modulo(double a, double b) {
  double rest = fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

/* On the host, lgamma() writes to a global variable. */
PORTABLE double log_gamma(double a) {
#ifdef __CUDA_ARCH__
  return lgamma(a);
#else
  int sign = 0;
  return lgamma_r(a, &sign);
#endif
}

#endif
