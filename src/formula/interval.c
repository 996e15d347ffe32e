/* Directed rounding without changing the rounding mode, which is slow and which compilers ignore: each operation finds
 * its own rounding error exactly, and steps one double in that direction. */
#include "formula/interval.h"

/* Below this, the rounding error of a product may itself underflow. */
static const double TINY = 0x1p-960;

/* These stand in for the C library's, whose calls would take most of the time. No end is ever NaN. */
static double lowest(double a, double b) { return a < b ? a : b; }
static double highest(double a, double b) { return a > b ? a : b; }

static double next_up(double value) {
  union {
    double number;
    long long bits;
  } next = {value + 0.0};
  if (value < INFINITY) next.bits += value < 0 ? -1 : 1;
  return next.number;
}

/* Encloses value + error. An error of NaN is one whose sign is unknown. */
static interval rounded(double value, double error) {
  return between(error >= 0 ? value : -next_up(-value), error <= 0 ? value : next_up(value));
}

/* A product or quotient has a known sign, even when it underflows. */
static interval with_sign_of(double a, double b, interval result) {
  return interval_clip(result, (a < 0) == (b < 0) ? from(0) : between(-INFINITY, 0));
}

/* Knuth's two-sum. Opposite infinities have no sum, and numbers near them may have any. */
static interval sum(double a, double b) {
  double value = a + b, from_b = value - a;
  if (isnan(value)) return REALS;
  return rounded(value, (a - (value - from_b)) + (b - from_b));
}

/* Zero times infinity is 0 here, as it is for the finite numbers beside an infinite end. */
static CALLED interval product(double a, double b) {
  if (a == 0 || b == 0) return point(0);
  double value = a * b;
  return with_sign_of(a, b, rounded(value, fabs(value) < TINY ? NAN : fma(a, b, -value)));
}

/* For b >= 0. */
static CALLED interval quotient(double a, double b) {
  if (a == 0 || isinf(b)) return point(0);
  double value = a / fabs(b);
  return with_sign_of(a, b, rounded(value, fabs(a) < TINY || fabs(value) < TINY ? NAN : fma(-value, b, a)));
}

static interval root(double a) {
  if (a == 0) return point(0);
  double value = sqrt(a);
  return rounded(value, a < TINY ? NAN : fma(-value, value, a));
}

static interval cube(double a) { return interval_multiply(product(a, a), point(a)); }

interval interval_hull(interval a, interval b) {
  return undefined_if(a.maybe_undefined || b.maybe_undefined, between(lowest(a.low, b.low), highest(a.high, b.high)));
}

interval interval_clip(interval a, interval limits) {
  interval common = between(highest(a.low, limits.low), lowest(a.high, limits.high));
  return undefined_if(a.maybe_undefined, is_empty(common) ? EMPTY : common);
}

interval interval_restrict(interval a, interval domain) {
  return undefined_if(a.low < domain.low || a.high > domain.high, interval_clip(a, domain));
}

interval interval_negate(interval a) { return undefined_if(a.maybe_undefined, between(-a.high, -a.low)); }

interval interval_abs(interval a) {
  double left = fabs(a.low), right = fabs(a.high);
  return between(contains(a, 0) ? 0 : lowest(left, right), highest(left, right));
}

CALLED interval interval_add(interval a, interval b) {
  return undefined_if(isnan(a.low + b.high) || isnan(a.high + b.low),
                      between(sum(a.low, b.low).low, sum(a.high, b.high).high));
}

interval interval_subtract(interval a, interval b) { return interval_add(a, interval_negate(b)); }

CALLED interval interval_multiply(interval a, interval b) {
  if (a.low > 0 && b.low > 0) return between(product(a.low, b.low).low, product(a.high, b.high).high);
  interval by_low = interval_hull(product(a.low, b.low), product(a.high, b.low));
  interval by_high = interval_hull(product(a.low, b.high), product(a.high, b.high));
  return undefined_if((contains(a, 0) && is_unbounded(b)) || (contains(b, 0) && is_unbounded(a)),
                      interval_hull(by_low, by_high));
}

static interval divide_by_positive(interval a, interval b) {
  return between(quotient(a.low, a.low < 0 ? b.low : b.high).low, quotient(a.high, a.high > 0 ? b.low : b.high).high);
}

CALLED interval interval_divide(interval a, interval b) {
  interval result = REALS;
  if (b.low >= 0 && b.high > 0) result = divide_by_positive(a, b);
  if (b.low < 0 && b.high <= 0) result = divide_by_positive(interval_negate(a), interval_negate(b));
  return undefined_if(contains(b, 0) || (is_unbounded(a) && is_unbounded(b)), result);
}

interval interval_square(interval a) {
  interval size = interval_abs(a);
  return between(product(size.low, size.low).low, product(size.high, size.high).high);
}

interval interval_cube(interval a) { return between(cube(a.low).low, cube(a.high).high); }

interval interval_sqrt(interval a) {
  a = interval_restrict(a, from(0));
  return is_empty(a) ? a : undefined_if(a.maybe_undefined, between(root(a.low).low, root(a.high).high));
}

interval interval_min(interval a, interval b) { return between(lowest(a.low, b.low), lowest(a.high, b.high)); }
interval interval_max(interval a, interval b) { return between(highest(a.low, b.low), highest(a.high, b.high)); }

static interval truth_of(bool always, bool sometimes) { return between(always ? 1 : 0, sometimes ? 1 : 0); }

interval interval_less(interval a, interval b) { return truth_of(a.high < b.low, a.low < b.high); }

interval interval_equal(interval a, interval b) {
  bool overlap = a.low <= b.high && b.low <= a.high;
  return truth_of(overlap && is_point(a) && is_point(b), overlap);
}

interval interval_not(interval truth) { return between(1 - truth.high, 1 - truth.low); }

interval interval_choose(interval condition, interval then, interval otherwise) {
  if (!contains(condition, 0)) return then;
  return is_point(condition) ? otherwise : interval_hull(then, otherwise);
}
