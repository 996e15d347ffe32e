/* The smooth losses, as functions of a row's score. Both back ends compile this. */
#ifndef TREADLE_BACKEND_LOSS_H
#define TREADLE_BACKEND_LOSS_H

#include "base/integers.h"

#include <math.h>

typedef enum { LOSS_LOGISTIC, LOSS_SQUARED_HINGE, LOSS_SQUARED_TUBE } loss_kind;

/* What one column of weights is asked to fit. */
typedef struct {
  double positive_label; /* rows with this label are its class; all others are negative */
  double positive_cost;
  double negative_cost; /* in regression, the cost of every row */
  double tube;
} loss_target;

typedef struct {
  double value, slope, curvature;
} loss_point;

/* log(1 + exp(-margin)), through exp(-|margin|), which cannot overflow. */
PORTABLE loss_point logistic_loss(double margin) {
  double small = exp(-fabs(margin)), sum = 1 + small, inverse = 1 / sum;
  double rounded_off = small - (sum - 1); /* makes log() a log1p(), which older vector libraries lack */
  loss_point point = {(margin < 0 ? -margin : 0) + log(sum) + rounded_off * inverse,
                      -(margin < 0 ? 1 : small) * inverse, small * inverse * inverse};
  return point;
}

/* max(0, excess)^2 */
PORTABLE loss_point squared_excess(double excess) {
  double counted = excess <= 0 ? 0 : excess; /* in this order, NaN stays NaN */
  loss_point point = {counted * counted, 2 * counted, excess < 0 ? 0.0 : 2.0};
  return point;
}

/* The chain rule, for a loss whose argument moves with the score in the direction `sign`. */
PORTABLE loss_point weighted(loss_point point, double cost, double sign) {
  loss_point scaled = {cost * point.value, cost * sign * point.slope, cost * point.curvature};
  return scaled;
}

PORTABLE loss_point loss_at(loss_kind kind, loss_target target, double label, double score) {
  if (kind == LOSS_SQUARED_TUBE)
    return weighted(squared_excess(fabs(score - label) - target.tube), target.negative_cost, score < label ? -1 : 1);
  double sign = label == target.positive_label ? 1 : -1;
  double cost = label == target.positive_label ? target.positive_cost : target.negative_cost;
  if (kind == LOSS_LOGISTIC) return weighted(logistic_loss(sign * score), cost, sign);
  return weighted(squared_excess(1 - sign * score), cost, -sign);
}

#endif
