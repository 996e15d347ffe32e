/* Bounds on the gamma and Bessel functions, which turn too often, and too irregularly, to be bounded piece by piece. */
#include "formula/enclosures.h"

#include "formula/arithmetic.h"

/* Where gamma is least among positive numbers. */
static const double GAMMA_BOTTOM = 1.4616321449683623;

/* The library's error in a Bessel function, as a share of its envelope: near a zero, the relative error has no limit.
 * Enough for a recurrence through MOST_BESSEL_ORDER orders. */
static const double BESSEL_ERROR = 1e-12;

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

/* Bounds |J| and |Y| of this order and all lower ones, from x on: by Nicholson's formula, the modulus falls with x and
 * rises with the order. */
static CALLED double envelope(int order, double x) { return hypot(jn(order, x), yn(order, x)) * (1 + BESSEL_ERROR); }

/* A function strays from its chord by at most |f''| width^2 / 8, and 4 f'' = f(order - 2) - 2 f + f(order + 2).
 * `ceiling` is a bound on the functions of every order. */
static CALLED interval enclose_bessel(double (*function)(int, double), int order, interval x, double ceiling) {
  double nearest = interval_abs(x).low, width = x.high - x.low;
  double size = fmin(envelope(order, nearest), ceiling), curvature = fmin(envelope(order + 2, nearest), ceiling);
  double margin = curvature * width * width / 8 + size * BESSEL_ERROR;
  if (!isfinite(margin)) return between(-size, size);
  interval chord = interval_hull(point(function(order, x.low)), point(function(order, x.high)));
  return interval_clip(interval_add(chord, between(-margin, margin)), between(-size, size));
}

static bool is_one_order(interval order) { return is_point(order) && is_bessel_order(order.low); }

interval enclose_bessel_j(interval order, interval x) {
  return is_one_order(order) ? enclose_bessel(jn, (int)order.low, x, 1) : undefined_if(true, UNIT);
}

/* Y rises from -inf at 0, and never reaches 1. */
interval enclose_bessel_y(interval order, interval x) {
  interval range = between(-INFINITY, 1);
  if (!is_one_order(order)) return undefined_if(true, range);
  x = interval_restrict(x, from(0));
  if (is_empty(x)) return x;
  return undefined_if(x.maybe_undefined, interval_clip(enclose_bessel(yn, (int)order.low, x, INFINITY), range));
}
