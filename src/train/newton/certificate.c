/* Lower bounds from the rows' slopes, which are a point of the dual problem. With g the least subgradient:
 *
 *   with an L2 part     the excess is g'g / (2 l2), by strong convexity
 *   pure L1             the slopes are shrunk until no column's exceeds l1. That is loose, so g is watched as well
 *   a softened loss     adds its softening gap
 *   a free bias         needs slopes that sum to 0. One bias is settled so that they do. Tied classes have one each,
 *                       and are charged their slopes times the furthest that the best biases can be */
#include "base/error.h"
#include "train/newton/steps.h"
#include "train/totals.h"

/* The residual predicts the next gradient. Solving to this share of the aim leaves room for that to be off. */
#define AIM_MARGIN 0.8
/* What settling a free bias passes on may lie along the other weights' residual, as it does under a column with a large
 * mean. The next squared gradient is then twice the sum of their squares. */
#define SETTLING_MARGIN 0.5

treadle_status certificates_start(objective *f) {
  const train_problem *problem = f->problem;
  treadle_context *context = f->place->context;
  for (int c = 0; c < f->width; c++) {
    f->column[c].lower_bound = -INFINITY;
    if (problem->penalty.l2 == 0) TRY(fit_least_loss(context, problem, &f->fit[c], &f->column[c].least_loss));
  }
  if (!problem->penalty.frees_bias) return TREADLE_OK;
  double squares = 0;
  TRY(largest_row_squares(context, problem->data, &squares));
  f->longest_row = sqrt(squares);
  f->sweeps.pattern.free_emphasis = pow(f->longest_row / problem->options.bias, 2);
  return objective_is_tied(f) ? fit_slightest_class(context, problem, f->fit, &f->column[0].slightest_class)
                              : TREADLE_OK;
}

/* Any weights that are no worse than these have a norm, and so scores, of at most so much. A class whose bias were
 * further than this below another's would lose more, on its own rows alone, than the whole objective. */
static double widest_spread_of_biases(const objective *f, const newton_column *column) {
  const penalty_rule *penalty = &f->problem->penalty;
  double value = column->now.penalty + column->now.loss;
  double norm = fmin(sqrt(2 * value / penalty->l2), value / penalty->l1);
  return (2 * norm * f->longest_row + value / column->slightest_class) / f->problem->options.bias;
}

double inner_excess(const objective *f, int column) {
  const newton_column *own = &f->column[column];
  const evaluation *at = &own->now;
  double l2 = f->problem->penalty.l2;
  double of_biases = at->free_slope > 0 ? at->free_slope * widest_spread_of_biases(f, own) : 0;
  if (l2 > 0) return of_biases + at->squares / (2 * l2);
  double unshrunk = at->penalty + at->loss - at->softening_gap - at->along_weights;
  double shrinkage = isinf(at->violation) ? 1 : at->violation / (1 + at->violation);
  return of_biases + at->along_weights + (shrinkage > 0 ? shrinkage * (unshrunk - own->least_loss) : 0);
}

/* What the subgradient under L1 does not show: the softening, a flat valley along which the steps still gain, and the
 * free biases of tied classes, whose curvature is about a class's cost. */
static double may_still_gain(const objective *f, const newton_column *own) {
  double bias_slope = own->now.free_slope / f->problem->options.bias;
  double of_biases = own->now.free_slope > 0 ? bias_slope * bias_slope / own->slightest_class : 0;
  return fmax(own->now.softening_gap, fmax(own->last_gain, of_biases));
}

void certify_column(objective *f, int column, bool bias_is_settled) {
  newton_column *own = &f->column[column];
  column_fit *fit = &f->fit[column];
  double excess = bias_is_settled ? own->now.softening_gap + inner_excess(f, column) : INFINITY;
  fit->loss = own->now.loss;
  fit->objective = own->now.penalty + own->now.loss;
  fit->excess = isnan(excess) ? INFINITY : fmax(0, excess);
  if (isfinite(fit->objective)) own->lower_bound = fmax(own->lower_bound, fit->objective - fit->excess);
  /* A plain Newton fit keeps its own excess, which the gradient rule reads. */
  if (objective_is_softened(f) || objective_is_tied(f) || f->problem->penalty.l2 == 0)
    fit->excess = fmin(fit->excess, fmax(0, fit->objective - own->lower_bound));
  fit->subgradient = may_still_gain(f, own) <= fit_goal(fit) / 2 ? own->now.violation : INFINITY;
}

/* Only an excess that is quadratic in the gradient can be foreseen from the residual. */
double residual_goal(const objective *f, int column) {
  const evaluation *at = &f->column[column].now;
  if (at->free_slope > 0) return 0;
  double aim = fmax(fit_aim(&f->fit[column]) - at->softening_gap, READY_SHARE * at->softening_gap);
  if (f->problem->penalty.frees_bias) aim *= SETTLING_MARGIN;
  return AIM_MARGIN * 2 * f->problem->penalty.l2 * aim;
}
