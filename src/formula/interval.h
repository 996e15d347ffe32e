/* Interval arithmetic, for the operations that IEEE 754 rounds correctly. An end moves outwards only if it was rounded,
 * so 1 - x^2 over [0, 1] is exactly [0, 1], and its root is known to be defined. */
#ifndef TREADLE_FORMULA_INTERVAL_H
#define TREADLE_FORMULA_INTERVAL_H

#include <math.h>
#include <stdbool.h>

/* A GPU's compiler inlines everything, and would then take minutes over a long formula. */
#ifdef __CUDACC__
#define CALLED __noinline__
#else
#define CALLED
#endif

/* The values from low to high inclusive; an infinite end is one of them. There are none if low > high. */
typedef struct {
  double low, high;
  bool maybe_undefined; /* besides those values, there may be NaN */
} interval;

static inline interval between(double low, double high) {
  interval result = {low, high, false};
  return result;
}

static inline interval from(double low) { return between(low, INFINITY); }

#define REALS from(-INFINITY)
#define UNIT between(-1, 1)
#define EMPTY between(INFINITY, -INFINITY)
#define UNDEFINED undefined_if(true, EMPTY)

static inline interval undefined_if(bool condition, interval a) {
  a.maybe_undefined |= condition;
  return a;
}

static inline interval point(double value) { return isnan(value) ? UNDEFINED : between(value, value); }
static inline bool is_empty(interval a) { return a.low > a.high; }
static inline bool is_point(interval a) { return a.low == a.high; }
static inline bool is_unbounded(interval a) { return isinf(a.low) || isinf(a.high); }
static inline bool contains(interval a, double value) { return a.low <= value && value <= a.high; }
static inline double width(interval a) { return a.high - a.low; }
static inline double magnitude(interval a) { return -a.low > a.high ? -a.low : a.high; }
static inline double least_magnitude(interval a) { return a.low > 0 ? a.low : a.high < 0 ? -a.high : 0; }

interval interval_hull(interval a, interval b);

/* The part of `a` within `limits`. */
interval interval_clip(interval a, interval limits);

/* Likewise, but maybe undefined if that leaves anything out. */
interval interval_restrict(interval a, interval domain);

/* These take operands that are not empty. operation_bounds() passes on whether they may be undefined. */
interval interval_negate(interval a);
interval interval_abs(interval a);
interval interval_add(interval a, interval b);
interval interval_subtract(interval a, interval b);
interval interval_multiply(interval a, interval b);
interval interval_divide(interval a, interval b);
interval interval_square(interval a);
interval interval_cube(interval a);
interval interval_sqrt(interval a);
interval interval_min(interval a, interval b);
interval interval_max(interval a, interval b);
interval interval_less(interval a, interval b);
interval interval_equal(interval a, interval b);
interval interval_not(interval truth);

/* Either branch may be empty or undefined, which counts only if the condition can take it. */
interval interval_choose(interval condition, interval then, interval otherwise);

#endif
