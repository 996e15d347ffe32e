/* The certificates of primal descent, each of which also chooses the next working set. */
#include "train/descent/primal.h"

#include "base/memory.h"
#include "train/descent/conjugate.h"

#include <stdlib.h>

enum { GRADIENT_CHUNK = 256 }; /* columns; the first are far longer than the last */

/* Makes the scores afresh, and the slopes and curvatures from them. Returns the loss. */
static double evaluate_rows(primal_state *primal) {
  memset(primal->score, 0, (size_t)primal->rows * sizeof *primal->score);
  for (int64_t j = 0; j < primal->columns; j++)
    if (primal->weight[j] != 0) line_add(line_at(primal->run->lines, j, true), primal->weight[j], primal->score, 1);
  double loss = 0, fading = primal->run->problem->smoothness == LOSS_SMOOTH ? 0 : FADING_CURVATURE;
  for (int64_t i = 0; i < primal->rows; i++) {
    loss_point at = row_loss(primal->loss, primal->score[i], primal->y[i], primal->parameter, primal->cost[i]);
    loss += at.value;
    primal->slope[i] = at.slope;
    double faded = fading * primal->root_curvature[i] * primal->root_curvature[i];
    primal->root_curvature[i] = sqrt(larger_of(at.curvature, faded < FADED_CURVATURE * primal->cost[i] ? 0 : faded));
  }
  return loss;
}

static void find_gradient(primal_state *primal) {
  descent_run *run = primal->run;
#pragma omp parallel for num_threads(run->threads) schedule(static, GRADIENT_CHUNK)
  for (int64_t j = 0; j < primal->columns; j++)
    primal->gradient[j] = line_dot(line_at(run->lines, j, true), primal->slope);
  run->work += pass_work(run->lines);
}

/* The sum of the rows' worths, where their coefficients are `scale` times minus their slopes. */
static double total_worth(const primal_state *primal, double scale) {
  double worth = 0;
  for (int64_t i = 0; i < primal->rows; i++)
    worth += row_worth(primal->loss, -scale * primal->slope[i], primal->y[i], primal->parameter, primal->cost[i]);
  return worth;
}

/* The slopes are a dual point once they are scaled so that no element of the gradient passes l1. An L2 part allows
 * them unscaled too, at a price. */
static double lower_bound(const primal_state *primal, double steepest, double squared_overshoot) {
  penalty_rule penalty = primal->penalty;
  double scaled = total_worth(primal, steepest > penalty.l1 ? penalty.l1 / steepest : 1);
  return penalty.l2 > 0 ? fmax(scaled, total_worth(primal, 1) - squared_overshoot / (2 * penalty.l2)) : scaled;
}

static certificate certify(primal_state *primal) {
  certificate found = {.loss = evaluate_rows(primal)};
  find_gradient(primal);
  penalty_rule penalty = primal->penalty;
  double steepest = 0, squared_overshoot = 0, eighth_powers = 0;
  primal->working_count = 0;
  primal->violation = 0;
  for (int64_t j = 0; j < primal->columns; j++) {
    double weight = primal->weight[j], slope = primal->gradient[j];
    if (weight == 0 && fabs(slope) <= penalty.l1) continue;
    double overshoot = soft_threshold(slope, penalty.l1);
    double violation = l1_violation(weight, slope + penalty.l2 * weight, penalty.l1);
    double square = violation * violation / (penalty.l1 * penalty.l1);
    found.penalty += penalty_of_weight(penalty, weight);
    steepest = larger_of(steepest, fabs(slope));
    squared_overshoot += overshoot * overshoot;
    eighth_powers += square * square * square * square;
    primal->violation += violation * violation;
    primal->working[primal->working_count++] =
        (working_column){.column = (int32_t)j, .proposed = weight, .previous = weight};
  }
  found.bound = lower_bound(primal, steepest, squared_overshoot);
  found.subgradient = penalty.l2 > 0 ? INFINITY : pow(eighth_powers, 1.0 / 8);
  return found;
}

static void minimise(primal_state *primal) {
  descent_run *run = primal->run;
  for (int64_t i = 0; i < primal->rows; i++) {
    primal->y[i] = target_y(run->fit->target, run->problem->labels[i]);
    primal->cost[i] = fit_row_cost(run->problem, run->fit, i);
  }
  if (run->fit->is_warm) descent_load(run, primal->weight);
  descent_review_start(run, certify(primal));
  while (descent_goes_on(run)) {
    primal_step(primal);
    certificate found = certify(primal);
    /* Along a flat valley the subgradient is small long before the end, but the steps still gain. */
    if (run->fit->objective - found.penalty - found.loss > fit_goal(run->fit) / 2) found.subgradient = INFINITY;
    descent_review(run, found, true);
  }
  descent_store(run, primal->weight);
}

bool primal_descend(descent_run *run) {
  enum { ROW_VECTORS = 8, COLUMN_VECTORS = 2 };
  int64_t rows = run->lines->across, columns = run->lines->count;
  double *numbers = allocate_zeroed(ROW_VECTORS * rows + COLUMN_VECTORS * columns, sizeof *numbers);
  if (!numbers) return false;
  primal_state primal = {.run = run,
                         .loss = run->problem->options.loss,
                         .parameter = run->fit->target.parameter,
                         .penalty = run->problem->penalty,
                         .rows = rows,
                         .columns = columns,
                         .y = numbers,
                         .cost = numbers + rows,
                         .score = numbers + 2 * rows,
                         .slope = numbers + 3 * rows,
                         .root_curvature = numbers + 4 * rows,
                         .change = numbers + 5 * rows,
                         .image = numbers + 6 * rows,
                         .previous_image = numbers + 7 * rows,
                         .weight = numbers + ROW_VECTORS * rows,
                         .gradient = numbers + ROW_VECTORS * rows + columns,
                         .working = allocate(columns, sizeof *primal.working),
                         .order = allocate(columns, sizeof *primal.order)};
  primal.model.index = allocate(run->lines->start[columns], sizeof *primal.model.index);
  primal.model.high = allocate(run->lines->start[columns], sizeof *primal.model.high);
  bool has_memory = primal.working && primal.order && primal.model.index && primal.model.high;
  if (has_memory) minimise(&primal);
  free(numbers);
  free(primal.working);
  free(primal.order);
  free(primal.model.index);
  free(primal.model.high);
  return has_memory;
}
