/* Bounds on the gamma and Bessel functions, which turn too often, and too irregularly, to be bounded piece by piece. */
#include "formula/enclosures.h"

#include "formula/arithmetic.h"

#include <float.h>

/* Where gamma is least among positive numbers. */
static const double GAMMA_BOTTOM = 1.4616321449683623;

/* The library's error in a Bessel function, as a share of its envelope: near a zero, the relative error has no limit.
 * Enough for a recurrence through MOST_BESSEL_ORDER orders. */
static const double BESSEL_ERROR = 1e-12;

/* Beyond x = 8, CUDA promises only this absolute error. */
#ifdef __CUDA_ARCH__
static const double ABSOLUTE_BESSEL_ERROR = 5e-12;
#else
static const double ABSOLUTE_BESSEL_ERROR = 0;
#endif

/* What each order adds to the relative error of I or K, at worst: three roundings, at an end and again inside. */
static const double ERROR_AN_ORDER = 3 * DBL_EPSILON;

/* Negative arguments use the reflection formula, gamma(x) = reflection(x) / gamma(1 - x). */
static interval reflection(interval a) {
  interval pi = between(M_PI, nextafter(M_PI, INFINITY));
  return interval_divide(pi, enclose_wave(sin, interval_multiply(pi, a), 0.25));
}

static interval mirrored(real_function *function, interval a) {
  return valley(function, interval_subtract(point(1), a), GAMMA_BOTTOM);
}

interval enclose_gamma(interval a) {
  if (a.low >= 0) return undefined_if(a.low == 0, valley(tgamma, interval_abs(a), GAMMA_BOTTOM));
  if (a.high > 0) return undefined_if(true, REALS);
  interval factor = reflection(a);
  return undefined_if(factor.maybe_undefined, allow_for_library(interval_divide(factor, mirrored(tgamma, a))));
}

interval enclose_log_gamma(interval a) {
  if (a.low >= 0) return valley(log_gamma, a, GAMMA_BOTTOM);
  if (a.high > 0) return REALS;
  interval term = monotone(log, interval_abs(reflection(a)), from(0), REALS);
  return allow_for_library(interval_subtract(term, mirrored(log_gamma, a)));
}

typedef double bessel_function(double order, double x);

/* The first two take any whole order, since a curvature needs orders past the last that a formula may use. */
static CALLED double first_kind(double order, double x) { return bessel_j_of((int)order, x); }
static CALLED double second_kind(double order, double x) { return bessel_y_of((int)order, x); }
static CALLED double modified_first_kind(double order, double x) { return bessel_i(order, x); }
static CALLED double modified_second_kind(double order, double x) { return bessel_k(order, x); }

/* The error of J or Y from x on, where their modulus is at most `size`. An absolute error in each of the first two
 * orders grows through the recurrence as the modulus does, from sqrt(2 / (pi x)). */
static double bessel_error(double size, double x) {
  if (ABSOLUTE_BESSEL_ERROR == 0) return size * BESSEL_ERROR;
  return size * BESSEL_ERROR + 2 * ABSOLUTE_BESSEL_ERROR * fmax(1, size * sqrt(M_PI_2) * sqrt(x));
}

/* Bounds |J| and |Y| of this order and all lower ones, from x on: by Nicholson's formula, the modulus falls with x and
 * rises with the order. */
static double envelope(double order, double x) {
  double modulus = hypot(first_kind(order, x), second_kind(order, x));
  return modulus + 3 * bessel_error(modulus, x);
}

/* A function strays from its chord by at most |f''| width^2 / 8, and 4 f'' = f(order - 2) - 2 f + f(order + 2).
 * `ceiling` is a bound on the functions of every order. */
static CALLED interval enclose_bessel(bessel_function *function, double order, interval x, double ceiling) {
  double nearest = least_magnitude(x);
  double size = fmin(envelope(order, nearest), ceiling), curvature = fmin(envelope(order + 2, nearest), ceiling);
  double margin = curvature * width(x) * width(x) / 8 + 2 * bessel_error(size, nearest);
  if (!isfinite(margin)) return between(-size, size);
  interval chord = interval_hull(point(function(order, x.low)), point(function(order, x.high)));
  return interval_clip(interval_add(chord, between(-margin, margin)), between(-size, size));
}

static bool is_one_order(interval order) { return is_point(order) && is_bessel_order(order.low); }

/* Y rises from -inf at 0, and never reaches 1. */
interval enclose_bessel_y(interval order, interval x) {
  interval range = between(-INFINITY, 1);
  if (!is_one_order(order)) return undefined_if(true, range);
  x = interval_restrict(x, from(0));
  if (is_empty(x)) return x;
  return undefined_if(x.maybe_undefined, interval_clip(enclose_bessel(second_kind, order.low, x, INFINITY), range));
}

/* For I or K from 0 up, or J from 0 to its order, where each is monotone and not negative. */
static CALLED interval enclose_modified(bessel_function *function, double order, interval x) {
  interval ends = interval_hull(point(function(order, x.low)), point(function(order, x.high)));
  interval error = between(1 - order * ERROR_AN_ORDER, 1 + order * ERROR_AN_ORDER);
  return interval_clip(interval_multiply(allow_for_library(ends), error), from(0));
}

/* Well below its order J is tiny, and the envelope says nothing of it. */
interval enclose_bessel_j(interval order, interval x) {
  if (!is_one_order(order)) return undefined_if(true, UNIT);
  if (x.low < 0 || x.high >= order.low / 2) return enclose_bessel(first_kind, order.low, x, 1);
  return interval_multiply(enclose_modified(first_kind, order.low, x), between(1 - 1e-9, 1 + 1e-9));
}

interval enclose_bessel_i(interval order, interval x) {
  if (!is_one_order(order)) return undefined_if(true, REALS);
  if (fmod(order.low, 2) == 0 || x.low >= 0) return enclose_modified(modified_first_kind, order.low, interval_abs(x));
  interval left = interval_negate(enclose_modified(modified_first_kind, order.low, between(fmax(-x.high, 0), -x.low)));
  if (x.high <= 0) return left;
  return interval_hull(left, enclose_modified(modified_first_kind, order.low, between(0, x.high)));
}

interval enclose_bessel_k(interval order, interval x) {
  if (!is_one_order(order)) return undefined_if(true, from(0));
  x = interval_restrict(x, from(0));
  return is_empty(x) ? x : undefined_if(x.maybe_undefined, enclose_modified(modified_second_kind, order.low, x));
}
