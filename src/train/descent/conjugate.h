/* The losses from the dual side. With a coefficient b for each row and w = X'b, the dual objective is the sum of the
 * rows' worths less w'w / 2. A row's worth is the least, over scores f, of its cost times its loss plus b f. */
#ifndef TREADLE_TRAIN_DESCENT_CONJUGATE_H
#define TREADLE_TRAIN_DESCENT_CONJUGATE_H

#include "backend/loss.h"

/* A row's loss, slope and curvature, times its cost. */
PORTABLE loss_point row_loss(treadle_loss loss, double score, double y, double p, double cost) {
  return costed(loss_at(loss, score, y, p, (kink_rule){false, 0}), cost);
}

/* A worth of target b - tube |b| - softness b^2 / 2, for b from `low` to `high`. */
typedef struct {
  double target, tube, softness, low, high;
} dual_box;

PORTABLE dual_box margin_box(double y, double margin, double softness, double most) {
  return (dual_box){y * margin, 0, softness, y > 0 ? 0 : -most, y > 0 ? most : 0};
}

/* Its `low` is NaN for a loss whose worth has another form. */
PORTABLE dual_box dual_box_of(treadle_loss loss, double y, double p, double cost) {
  switch (loss) {
  case TREADLE_LOSS_HINGE: return margin_box(y, 1, 0, cost);
  case TREADLE_LOSS_SQUARED_HINGE: return margin_box(y, 1, 0.5 / cost, INFINITY);
  case TREADLE_LOSS_HUBER_HINGE: return margin_box(y, 1 + p, 2 * p / cost, cost);
  case TREADLE_LOSS_NOVELTY: return margin_box(1, p, 0, cost);
  case TREADLE_LOSS_SQUARED: return (dual_box){y, 0, 0.5 / cost, -INFINITY, INFINITY};
  case TREADLE_LOSS_ABSOLUTE: return (dual_box){y, 0, 0, -cost, cost};
  case TREADLE_LOSS_EPSILON_INSENSITIVE: return (dual_box){y, p, 0, -cost, cost};
  case TREADLE_LOSS_SQUARED_EPSILON_INSENSITIVE: return (dual_box){y, p, 0.5 / cost, -INFINITY, INFINITY};
  case TREADLE_LOSS_QUANTILE: return (dual_box){y, 0, 0, (p - 1) * cost, p * cost};
  case TREADLE_LOSS_HUBER: return (dual_box){y, 0, 1 / cost, -p * cost, p * cost};
  default: return (dual_box){.low = NAN};
  }
}

PORTABLE bool loss_has_worth(treadle_loss loss) {
  return loss == TREADLE_LOSS_LOGISTIC || !isnan(dual_box_of(loss, 1, 1, 1).low);
}

PORTABLE double binary_entropy(double share) {
  return share > 0 && share < 1 ? -share * log(share) - (1 - share) * log1p(-share) : 0;
}

/* The coefficient must be feasible. */
PORTABLE double row_worth(treadle_loss loss, double coefficient, double y, double p, double cost) {
  if (coefficient == 0) return 0;
  if (loss == TREADLE_LOSS_LOGISTIC) return cost * binary_entropy(y * coefficient / cost);
  dual_box box = dual_box_of(loss, y, p, cost);
  return coefficient * (box.target - box.softness * coefficient / 2) - box.tube * fabs(coefficient);
}

/* These compile to one instruction, where fmax() and fmin() are calls. */
PORTABLE double larger_of(double a, double b) { return a > b ? a : b; }
PORTABLE double smaller_of(double a, double b) { return a < b ? a : b; }

/* Moves a number toward 0 by `amount`, but not past it. */
PORTABLE double soft_threshold(double number, double amount) {
  return number - smaller_of(amount, larger_of(-amount, number));
}

#endif
