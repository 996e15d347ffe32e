#include "formula/enclosures.h"

#include <float.h>

/* In units in the last place. It covers two errors: the library's at the ends, and libmvec's, at most 4, inside.
 * The least accurate scalar function here is tgamma(), at about 10. */
enum { LIBRARY_ERROR = 32 };

/* A result that has overflowed stands for an exact value that may be as small as DBL_MAX. */
static double below(double value) {
  value = fmin(value, DBL_MAX);
  double error = fabs(value) < DBL_MIN ? DBL_TRUE_MIN : fabs(value) * DBL_EPSILON;
  return value - LIBRARY_ERROR * error;
}

interval allow_for_library(interval a) {
  return undefined_if(a.maybe_undefined, between(below(a.low), -below(-a.high)));
}

/* A zero at 0 or 1 is no underflow. Keeping it exact shows that sqrt(sin(x)) and sqrt(log(x)) are defined there. */
static CALLED interval value_at(real_function *function, double x) {
  double value = function(x);
  return value == 0 && (x == 0 || x == 1) ? point(0) : allow_for_library(point(value));
}

static interval at_ends(real_function *function, interval a) {
  return interval_hull(value_at(function, a.low), value_at(function, a.high));
}

static CALLED interval at_corners(double (*function)(double, double), interval a, interval b) {
  interval hull = interval_hull(point(function(a.low, b.low)), point(function(a.high, b.low)));
  if (!is_point(b))
    hull = interval_hull(hull, interval_hull(point(function(a.low, b.high)), point(function(a.high, b.high))));
  return allow_for_library(hull);
}

interval monotone(real_function *function, interval a, interval domain, interval range) {
  a = interval_restrict(a, domain);
  return is_empty(a) ? a : undefined_if(a.maybe_undefined, interval_clip(at_ends(function, a), range));
}

interval valley(real_function *function, interval a, double bottom) {
  return interval_hull(at_ends(function, a), contains(a, bottom) ? value_at(function, bottom) : EMPTY);
}

interval enclose_steps(real_function *function, interval a) { return between(function(a.low), function(a.high)); }

static bool contains_integer(interval a) { return ceil(a.low) <= a.high; }

/* Whether `a` may hold (k + phase) * period for an integer k. The slack covers the rounding of pi and of this test. */
static bool may_reach_phase(interval a, double period, double phase) {
  double first = a.low / period - phase, last = a.high / period - phase;
  double slack = 4 * DBL_EPSILON * (1 + fmax(fabs(first), fabs(last)));
  return contains_integer(between(first - slack, last + slack));
}

CALLED interval enclose_wave(real_function *function, interval a, double crest) {
  if (is_unbounded(a)) return undefined_if(true, UNIT);
  interval result = interval_clip(at_ends(function, a), UNIT);
  if (may_reach_phase(a, 2 * M_PI, crest)) result.high = 1;
  if (may_reach_phase(a, 2 * M_PI, crest + 0.5)) result.low = -1;
  return result;
}

interval enclose_tan(interval a) {
  return is_unbounded(a) || may_reach_phase(a, M_PI, 0.5) ? undefined_if(true, REALS) : at_ends(tan, a);
}

/* Away from the cut along x <= 0, the angles of a box are extreme at its corners. */
interval enclose_atan2(interval y, interval x) {
  return contains(y, 0) && x.low <= 0 ? allow_for_library(between(-M_PI, M_PI)) : at_corners(atan2, y, x);
}

interval enclose_hypot(interval a, interval b) {
  return interval_clip(at_corners(hypot, interval_abs(a), interval_abs(b)), from(0));
}

/* The power of the part of `base` from 0 up, where it is monotone in each operand. */
static CALLED interval power_from_zero(interval base, interval exponent) {
  if (base.high < 0) return EMPTY;
  return interval_clip(at_corners(pow, interval_abs(interval_clip(base, from(0))), exponent), from(0));
}

static interval integer_power(interval base, interval exponent) {
  if (fabs(fmod(exponent.low, 2)) != 1) return power_from_zero(interval_abs(base), exponent);
  interval left = interval_negate(power_from_zero(interval_negate(base), exponent));
  if (base.high <= 0) return left;
  return interval_hull(base.low < 0 ? left : EMPTY, power_from_zero(base, exponent));
}

/* A negative base has a power only where the exponent is an integer, except that C gives -inf those of inf. */
static interval real_power(interval base, interval exponent) {
  interval result = power_from_zero(base, exponent);
  if (base.low >= 0) return result;
  if (contains_integer(exponent)) {
    interval size = power_from_zero(interval_negate(base), exponent);
    result = interval_hull(result, between(-size.high, size.high));
  }
  if (isinf(base.low)) result = interval_hull(result, power_from_zero(point(INFINITY), exponent));
  return undefined_if(true, result);
}

CALLED interval enclose_power(interval base, interval exponent) {
  bool is_integer = is_point(exponent) && contains_integer(exponent), has_pole = contains(base, 0) && exponent.low < 0;
  return undefined_if(has_pole, is_integer ? integer_power(base, exponent) : real_power(base, exponent));
}

interval enclose_modulo(interval a, interval b) {
  if (is_unbounded(b)) return undefined_if(true, REALS);
  interval period = between(fmin(b.low, 0), fmax(b.high, 0));
  if (is_unbounded(a) || contains(b, 0)) return undefined_if(true, period);
  interval turns = enclose_steps(floor, interval_divide(a, b));
  return is_point(turns) ? interval_clip(period, interval_subtract(a, interval_multiply(b, turns))) : period;
}
