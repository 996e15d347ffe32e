/* The losses of one row, as functions of its score f, its label y and a parameter p. Both back ends compile this.
 * To add one, give it a row in one of the two lists, a number in treadle/loss.h, and its facts in data/losses.c. */
#ifndef TREADLE_BACKEND_LOSS_H
#define TREADLE_BACKEND_LOSS_H

#include "base/integers.h"
#include "treadle/loss.h"

#include <math.h>
#include <stdbool.h>

/* At a kink, the slope is that of either side. A score of NaN gives a value of NaN. */
typedef struct {
  double value, slope, curvature;
} loss_point;

PORTABLE loss_point loss_of(double value, double slope, double curvature) {
  loss_point at = {value, slope, curvature};
  return at;
}

/* The shapes that losses are made of, as functions of an excess v. */

/* A soft kink is its Moreau envelope: the slope rises by 1 over a range of scores as wide as the softness. */
typedef struct {
  bool is_soft; /* a constant wherever it is used, so that only one form is compiled */
  double softness;
} kink_rule;

/* max(0, steepness v) */
PORTABLE loss_point ramp(double v, double steepness, kink_rule kink) {
  double softness = kink.softness;
  if (!kink.is_soft) return loss_of(v <= 0 ? 0 : steepness * v, v <= 0 ? 0 : steepness, 0);
  double stiffness = 1 / softness, pull = stiffness * v, slope = v <= 0 ? 0 : pull > steepness ? steepness : pull;
  return loss_of(slope * (v - softness * slope / 2), slope, slope == pull ? stiffness : 0);
}

PORTABLE loss_point squared_ramp(double v) {
  double counted = v <= 0 ? 0 : v;
  return loss_of(counted * counted, 2 * counted, v < 0 ? 0 : 2);
}

/* v^2 / 2 from 0 to `bend`, and straight on both sides. */
PORTABLE loss_point rounded_ramp(double v, double bend) {
  double slope = v <= 0 ? 0 : v > bend ? bend : v;
  return loss_of(slope * (v - slope / 2), slope, v < 0 || v > bend ? 0 : 1);
}

/* log(1 + exp(v)), through exp(-|v|), which cannot overflow. */
PORTABLE loss_point soft_ramp(double v) {
  double small = exp(-fabs(v)), sum = 1 + small, inverse = 1 / sum;
  double rounded_off = small - (sum - 1); /* makes log() a log1p(), which older vector libraries lack */
  return loss_of((v > 0 ? v : 0) + log(sum) + rounded_off * inverse, (v > 0 ? 1 : small) * inverse,
                 small * inverse * inverse);
}

/* exp(v) - tilt v. Where it overflows, the solvers take a shorter step. */
PORTABLE loss_point exponential(double v, double tilt) {
  double power = exp(v);
  return loss_of(power - tilt * v, power - tilt, power);
}

/* The chain rule, for a shape that is scaled by `weight` and whose excess moves with the score in the direction `sign`.
 */
PORTABLE loss_point weighted(loss_point shape, double weight, double sign) {
  return loss_of(weight * shape.value, weight * sign * shape.slope, weight * shape.curvature);
}

PORTABLE loss_point of_margin(loss_point shape, double y) { return weighted(shape, 1, -y); }
PORTABLE loss_point of_error(loss_point shape, double f, double y) { return weighted(shape, 1, f < y ? -1 : 1); }

/* clang-format off */
#define SMOOTH_LOSSES(LOSS)                                                                            \
  LOSS(SQUARED_HINGE,               of_margin(squared_ramp(1 - y * f), y))                             \
  LOSS(HUBER_HINGE,                 weighted(rounded_ramp(1 - y * f + p, 2 * p), 0.5 / p, -y))         \
  LOSS(LOGISTIC,                    of_margin(soft_ramp(-y * f), y))                                   \
  LOSS(EXPONENTIAL,                 of_margin(exponential(-y * f, 0), y))                              \
  LOSS(SQUARED,                     loss_of((f - y) * (f - y), 2 * (f - y), 2))                        \
  LOSS(SQUARED_EPSILON_INSENSITIVE, of_error(squared_ramp(fabs(f - y) - p), f, y))                     \
  LOSS(HUBER,                       of_error(rounded_ramp(fabs(f - y), p), f, y))                      \
  LOSS(POISSON,                     exponential(f, y))

#define KINKED_LOSSES(LOSS)                                                                            \
  LOSS(HINGE,                       of_margin(ramp(1 - y * f, 1, kink), y))                            \
  LOSS(NOVELTY,                     of_margin(ramp(p - f, 1, kink), 1))                                \
  LOSS(ONE_CLASS,                   of_margin(ramp(-f, 1, kink), 1))                                   \
  LOSS(ABSOLUTE,                    of_error(ramp(fabs(f - y), 1, kink), f, y))                        \
  LOSS(EPSILON_INSENSITIVE,         of_error(ramp(fabs(f - y) - p, 1, kink), f, y))                    \
  LOSS(QUANTILE,                    of_error(ramp(fabs(f - y), f < y ? p : 1 - p, kink), f, y))
/* clang-format on */

PORTABLE loss_point loss_at(treadle_loss loss, double f, double y, double p, kink_rule kink) {
  switch (loss) {
#define LOSS_CASE(name, expression)                                                                                    \
  case TREADLE_LOSS_##name: return expression;
    SMOOTH_LOSSES(LOSS_CASE)
    KINKED_LOSSES(LOSS_CASE)
#undef LOSS_CASE
  default: return loss_of(0, 0, 0);
  }
}

PORTABLE bool loss_has_kink(treadle_loss loss) {
#define LOSS_IS(name, ...) loss == TREADLE_LOSS_##name ||
  return KINKED_LOSSES(LOSS_IS) false;
#undef LOSS_IS
}

/* A row without a cost counts for nothing, even where its loss overflows. */
PORTABLE loss_point costed(loss_point at, double cost) {
  return loss_of(cost == 0 ? 0 : cost * at.value, cost == 0 ? 0 : cost * at.slope, cost == 0 ? 0 : cost * at.curvature);
}

/* A user's loss, made safe. Where it or its slope is undefined it counts as infinite, so that the solvers take a
 * shorter step. A curvature that Newton's method cannot use counts as none, which the line search makes up for. */
PORTABLE loss_point guarded_loss(double value, double slope, double curvature) {
  bool is_defined = fabs(value) + fabs(slope) < INFINITY;
  return loss_of(is_defined ? value : INFINITY, slope, curvature > 0 && curvature < INFINITY ? curvature : 0);
}

/* l1 |w| + l2 w^2 / 2 for each weight, except that of a free bias. */
typedef struct {
  double l1, l2;
  bool frees_bias;
} penalty_rule;

/* What one column of weights is asked to fit. */
typedef struct {
  bool classifies;       /* a row's y is then +1 or -1, and otherwise its label */
  double positive_label; /* rows with this label are its class; all others are negative */
  double positive_cost;
  double negative_cost; /* the same as the other, unless it classifies */
  double parameter;
  int fold; /* whose rows it leaves out; 0 for none */
} loss_target;

/* A branch on `classifies` would keep GCC from vectorising the sweeps. Labels are finite, so this is exact. */
PORTABLE double target_y(loss_target target, double label) {
  double as_class = target.classifies, sign = label == target.positive_label ? 1 : -1;
  return as_class * sign + (1 - as_class) * label;
}

PORTABLE double target_cost(loss_target target, double label) {
  return label == target.positive_label ? target.positive_cost : target.negative_cost;
}

#endif
