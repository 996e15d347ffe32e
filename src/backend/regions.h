/* Applying a rule to regions, and judging each result. Both back ends compile this. */
#ifndef TREADLE_BACKEND_REGIONS_H
#define TREADLE_BACKEND_REGIONS_H

#include "base/integers.h"
#include "formula/outline.h"

#include <float.h>

enum { MOST_RULE_DIMENSIONS = 10 };

/* A rule's columns of weights. After the first, each is a null rule: it gives 0 for polynomials below some degree. */
enum {
  COLUMN_VALUE,
  COLUMN_LOWER,  /* of two degrees less than the axes' */
  COLUMN_LOWEST, /* of four less */
  COLUMN_CORNER, /* for products of all the variables, which a sparse rule's other points cannot see */
  COLUMN_AXES,   /* one for each axis, of the highest degree */
  MOST_RULE_COLUMNS = COLUMN_AXES + MOST_RULE_DIMENSIONS
};

/* It gives means over [-1, 1] in each dimension. */
typedef struct {
  int dimensions, points;
  double *offsets;  /* point i has offsets[axis * points + i] */
  double *weights;  /* and weights[column * points + i] */
  double amplitude; /* the sum of |weight| in the first column */
  double norm;      /* and the root of the sum of squares: what it makes of random errors */
} region_rule;

/* Of one region. `error` adds up over regions, and `spread` adds in quadrature. */
typedef struct {
  double value, error, spread;
  double mass;       /* the integral of |f|, roughly */
  int32_t bad_point; /* the first whose value is not finite, if that is fatal; else -1 */
  int8_t axis;       /* the one to split */
  bool is_sampled;   /* at random points: `spread` is a confidence limit */
  bool is_noisy;     /* rounding errors outweigh the rule's */
  bool is_at_pole;
  bool is_spiked; /* and the samples show it */
} assessment;

typedef struct region_task region_task;
struct region_task {
  const region_rule *rule;
  uint64_t seed;
  int64_t count;
  const double *boxes; /* for each region, its lower ends and then its upper ends */
  assessment *results;
};

/* One integral of a sweep. It is settled if its error is within tolerance. */
typedef struct {
  double value, error;
  int32_t regions;
  bool is_settled;
} settled_row;

typedef struct row_task row_task;
struct row_task {
  const region_rule *rule;
  double absolute_tolerance, relative_tolerance;
  double rim; /* as RIM_WEIGHT says; infinite for a finite range */
  int32_t most_regions;
  int64_t count;
  const double *parameters, *boxes; /* of each row in turn. A row with an empty box is left unsettled */
  settled_row *results;
};

/* What the points of one region gave. Values that are not finite count as 0. */
typedef struct {
  double columns[MOST_RULE_COLUMNS], mass;
  int bad_count, first_bad;
} region_sums;

/* Beside a pole, points see as little as this share of the mass of any power that doubles can integrate. */
#define SEEN_AT_POLE (1.0 / 32)
/* The null rules of a singular function fall by less than this over four degrees. */
#define SMOOTH_FALL 0.01
/* And noise beyond this share of the mass may be the pole itself. */
#define CLEAR_OF_NOISE 1e-3
/* Standard deviations. By Hoeffding's inequality, sampled regions exceed five with a chance under 1e-5. */
#define SAMPLING_DEVIATIONS 5
#define NOISE_DEVIATIONS 3

/* An infinite range is cut off. The mass in its last tenth, its rim, times this, stands for all that lies beyond. */
#define RIM_SHARE 0.1
#define RIM_WEIGHT 4

/* A value within this share of its mass is about 0. */
#define ABOUT_ZERO (64 * DBL_EPSILON)
/* The error that bounds leave to an integrand that has underflowed everywhere. */
#define UNDERFLOW_ERROR 1e-280

/* A value of about 0 is allowed the rounding of its mass. */
PORTABLE double allowed_error(double absolute, double relative, double value, double mass) {
  double rounding = mass == 0 ? UNDERFLOW_ERROR : fabs(value) <= ABOUT_ZERO * mass ? ABOUT_ZERO * mass : 0;
  return fmax(fmax(absolute, relative * fabs(value)), rounding);
}

PORTABLE bool is_too_narrow(double lower, double upper) {
  return upper - lower <= 4 * DBL_EPSILON * magnitude(between(lower, upper)) + 1e8 * DBL_MIN;
}

/* No rule converges across a slanting jump, but random errors cancel between regions, and the bounds limit them. */
PORTABLE bool needs_sampling(const outline *o, int dimensions) {
  return dimensions > 1 && o->switched && !is_unbounded(o->range) && o->rough > width(o->range) / 16;
}

PORTABLE uint64_t scrambled(uint64_t bits) { /* SplitMix64's finaliser */
  bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
  return bits ^ bits >> 31;
}

/* It depends on the box alone, and not on the order of the work. */
PORTABLE uint64_t region_key(uint64_t seed, const double *box, int dimensions) {
  for (int i = 0; i < 2 * dimensions; i++) {
    union {
      double number;
      uint64_t bits;
    } end = {box[i]};
    seed = scrambled(seed + end.bits + 1);
  }
  return seed;
}

/* Uniform within (-1, 1). */
PORTABLE double random_offset(uint64_t key, int point, int axis) {
  uint64_t count = (uint64_t)point * MOST_RULE_DIMENSIONS + (uint64_t)axis;
  return ((double)(int32_t)(scrambled(key + count * UINT64_C(0x9E3779B97F4A7C15)) >> 32) + 0.5) * 0x1p-31;
}

PORTABLE double place_in(double lower, double upper, double offset) {
  return (lower / 2 + upper / 2) + (upper / 2 - lower / 2) * offset;
}

/* For a GPU. The CPU makes the same sums a column at a time. */
PORTABLE void add_point(const region_rule *rule, int point, double value, bool at_random, region_sums *sums) {
  if (!isfinite(value)) {
    if (!sums->bad_count++) sums->first_bad = point;
    return;
  }
  double weight = at_random ? 1.0 / rule->points : rule->weights[point];
  sums->columns[COLUMN_VALUE] = fma(weight, value, sums->columns[COLUMN_VALUE]);
  sums->mass = fma(fabs(weight), fabs(value), sums->mass);
  for (int column = COLUMN_VALUE + 1; column < COLUMN_AXES + rule->dimensions; column++)
    sums->columns[column] = fma(rule->weights[column * rule->points + point], value, sums->columns[column]);
}

/* The error of a rule two degrees below the one that gives the value. Any one null rule may vanish by chance, so it is
 * at least what the fall of the lower ones predicts. */
PORTABLE double rule_error(const region_sums *sums, int dimensions, int *worst_axis) {
  double highest = 0, worst = -1;
  for (int axis = 0; axis < dimensions; axis++) {
    double share = fabs(sums->columns[COLUMN_AXES + axis]);
    highest += share;
    if (share > worst) *worst_axis = axis;
    worst = fmax(worst, share);
  }
  double lower = fabs(sums->columns[COLUMN_LOWER]), lowest = fabs(sums->columns[COLUMN_LOWEST]);
  double predicted = lower < lowest ? lower * (lower / lowest) : lower;
  return fmax(fmax(highest, predicted), fabs(sums->columns[COLUMN_CORNER]));
}

/* These three work in means over the region. */
PORTABLE void judge_at_pole(const region_rule *rule, const region_sums *sums, assessment *result) {
  bool is_smooth = result->error < fabs(sums->columns[COLUMN_LOWEST]) * SMOOTH_FALL || result->is_noisy;
  result->is_spiked = !is_smooth;
  if (!is_smooth) result->error = fmax(result->error, fabs(sums->columns[COLUMN_LOWEST])) / SEEN_AT_POLE;
  if (sums->bad_count) result->error += 4 * sums->bad_count > rule->points ? INFINITY : result->mass / SEEN_AT_POLE;
  if (sums->bad_count < rule->points) result->bad_point = -1;
}

PORTABLE void judge_ruled(const region_rule *rule, const region_sums *sums, const outline *o, assessment *result) {
  int axis = 0;
  result->mass /= rule->amplitude;
  result->error = rule_error(sums, rule->dimensions, &axis);
  result->is_noisy = fmax(result->error / rule->amplitude, o->rough) <= o->noise && !sums->bad_count;
  if (result->is_at_pole && o->noise > CLEAR_OF_NOISE * result->mass) result->is_noisy = false;
  if (result->is_noisy) result->error = 0;
  if (result->is_at_pole) judge_at_pole(rule, sums, result);
  result->axis = (int8_t)(o->rough > result->error ? o->rough_axis : result->is_noisy ? o->axis : axis);
  result->error += o->rough;
  result->spread = NOISE_DEVIATIONS * rule->norm * o->noise;
  if (width(o->range) < result->error + result->spread) {
    result->value = fmin(fmax(result->value, o->range.low), o->range.high);
    result->error = width(o->range);
    result->spread = 0;
  }
}

PORTABLE void judge_sampled(const region_rule *rule, const outline *o, assessment *result) {
  result->spread = SAMPLING_DEVIATIONS * width(o->range) / (2 * sqrt((double)rule->points));
  result->axis = (int8_t)o->rough_axis;
}

/* For a sampled region, the first column and the mass are plain means. */
PORTABLE assessment judge_region(const region_rule *rule, const double *box, const region_sums *sums,
                                 const outline *o) {
  int dimensions = rule->dimensions;
  assessment result = {sums->columns[COLUMN_VALUE],
                       0,
                       0,
                       sums->mass,
                       sums->bad_count ? sums->first_bad : -1,
                       0,
                       needs_sampling(o, dimensions),
                       false,
                       is_at_pole(o),
                       false};
  if (result.is_sampled)
    judge_sampled(rule, o, &result);
  else
    judge_ruled(rule, sums, o, &result);
  for (int axis = 0; axis < dimensions; axis++) {
    double length = box[dimensions + axis] - box[axis];
    result.value *= length;
    result.error *= length;
    result.spread *= length;
    result.mass *= length;
  }
  return result;
}

#endif
