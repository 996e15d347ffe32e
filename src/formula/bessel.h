/* Bessel functions of whole order, alike on both back ends. J and Y come from the C library or CUDA's, but for the
 * edges of their domains, where those two disagree. Neither has I or K. */
#ifndef TREADLE_FORMULA_BESSEL_H
#define TREADLE_FORMULA_BESSEL_H

#include "base/integers.h"

#include <math.h>
#include <stdbool.h>

enum { MOST_BESSEL_ORDER = 1000 }; /* the time for one value grows with the order */

/* Below this, the leading term of each series is right to the last bit. */
#define BESSEL_TINY 0x1p-29
/* Above this, I has overflowed and K has underflowed, at every order. */
#define BESSEL_HUGE 1200

PORTABLE bool is_bessel_order(double order) {
  return order >= 0 && order <= MOST_BESSEL_ORDER && order == floor(order);
}

/* (x/2)^n / n!, which leads the series of both J and I. */
PORTABLE double bessel_leading_term(int order, double x) {
  double term = 1;
  for (int k = 1; k <= order; k++) term = term * x / (2 * k);
  return term;
}

/* log(x/2) plus Euler's constant, which leads those of Y and K at order 0. */
PORTABLE double bessel_logarithm(double x) { return log(x) - 0.11593151565841244881; }

/* J and I are odd or even as their order is. */
PORTABLE double with_parity(int order, double x, double size) { return order % 2 ? copysign(size, x) : size; }

PORTABLE double bessel_j_of(int order, double x) {
  if (fabs(x) < BESSEL_TINY) return bessel_leading_term(order, x);
  if (isinf(x)) return with_parity(order, x, 0);
  return order == 0 ? j0(x) : order == 1 ? j1(x) : jn(order, x);
}

/* The recurrence is stable upwards. It stops at an overflow, which two more steps would turn into NaN. */
PORTABLE double bessel_y_of(int order, double x) {
  if (!(x >= 0)) return NAN;
  if (x == 0) return -INFINITY;
  if (isinf(x)) return 0;
  double previous = 0;
  if (order != 1) previous = x < BESSEL_TINY ? M_2_PI * bessel_logarithm(x) : y0(x);
  if (order == 0) return previous;
  double current = x < BESSEL_TINY ? -M_2_PI / x : y1(x);
  for (int k = 1; k < order && !isinf(current); k++) {
    const double next = 2 * k / x * current - previous;
    previous = current;
    current = next;
  }
  return current;
}

PORTABLE double bessel_j(double order, double x) { return is_bessel_order(order) ? bessel_j_of((int)order, x) : NAN; }
PORTABLE double bessel_y(double order, double x) { return is_bessel_order(order) ? bessel_y_of((int)order, x) : NAN; }

/* K of one order and of the next, each to be multiplied by 2^exponent: on the way to a value that a double holds, the
 * recurrence passes through others that it does not. */
typedef struct {
  double first, second;
  int exponent;
} bessel_pair;

/* Orders 0 and 1, for x up to 1, where the terms of each series have one sign. */
PORTABLE bessel_pair bessel_k_by_series(double x) {
  const int terms = 11;
  double term = 1, factor = -bessel_logarithm(x), first = 0, second = 0;
  for (int k = 1; k <= terms; k++) {
    first += term * factor;
    second += term / k * (factor + 0.5 / k);
    term *= x * x / (4 * k * k);
    factor += 1.0 / k;
  }
  const bessel_pair pair = {first, 1 / x - x / 2 * second, 0};
  return pair;
}

/* Orders 0 and 1, from 1 up. exp(x) K0(x) is the integral of exp(-s^2) / sqrt(2x + s^2) over all s, and K1 has the
 * further factor 1 + s^2 / x. With this step, the trapezoid rule errs by less than 1e-19. */
PORTABLE bessel_pair bessel_k_by_integral(double x) {
  const int steps = 35;
  const double step = 3.0 / 16;
  double sum = 0, moment = 0;
  for (int k = steps; k >= 0; k--) {
    const double square = (k * step) * (k * step), term = (k ? 2 : 1) * exp(-square) / sqrt(2 * x + square);
    sum += term;
    moment += term * square;
  }
  int exponent = 0;
  const double root = frexp(exp(-x / 2), &exponent), scale = step * root * root; /* exp(-x) may underflow */
  const bessel_pair pair = {scale * sum, scale * (sum + moment / x), 2 * exponent};
  return pair;
}

/* For x above 0 and up to BESSEL_HUGE. Every term of the recurrence is positive, so nothing cancels. */
PORTABLE bessel_pair bessel_k_pair(int order, double x) {
  const int shift = 512;
  const double ceiling = 0x1p512;
  bessel_pair pair = x <= 1 ? bessel_k_by_series(x) : bessel_k_by_integral(x);
  for (int k = 1; k <= order; k++) {
    if (pair.second > ceiling) {
      pair.first /= ceiling;
      pair.second /= ceiling;
      pair.exponent += shift;
    }
    const double next = 2 * k / x * pair.second + pair.first;
    pair.first = pair.second;
    pair.second = next;
  }
  return pair;
}

PORTABLE double bessel_k(double order, double x) {
  if (!is_bessel_order(order) || !(x >= 0)) return NAN;
  if (x == 0) return INFINITY;
  if (x > BESSEL_HUGE) return 0;
  const bessel_pair k = bessel_k_pair((int)order, x);
  return ldexp(k.first, k.exponent);
}

/* I(n + 1) / I(n), as a continued fraction. Cutting it off at a depth d errs by about exp(-d^2 / x). */
PORTABLE double bessel_i_ratio(int order, double x) {
  double ratio = 0;
  for (int k = order + 10 + (int)sqrt(40 * x); k > order; k--) ratio = x / (2 * k + x * ratio);
  return ratio;
}

/* By the Wronskian: I(n) K(n + 1) + I(n + 1) K(n) = 1 / x. */
PORTABLE double bessel_i(double order, double x) {
  if (!is_bessel_order(order) || isnan(x)) return NAN;
  const int n = (int)order;
  const double size = fabs(x);
  if (size < BESSEL_TINY) return bessel_leading_term(n, x);
  if (size > BESSEL_HUGE) return with_parity(n, x, INFINITY);
  const bessel_pair k = bessel_k_pair(n, size);
  return with_parity(n, x, ldexp(1 / (size * (k.second + bessel_i_ratio(n, size) * k.first)), -k.exponent));
}

#endif
