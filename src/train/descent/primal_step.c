/* One proximal Newton step: sweeps with momentum minimise the penalty plus a quadratic model of the loss, and a line
 * search then takes as much of the result as is safe. */
#include "train/descent/conjugate.h"
#include "train/descent/primal.h"

#define VIOLATION_FALL 0.1   /* a step is found when the model's subgradient is this share of the objective's */
#define SUFFICIENT_FALL 0.01 /* Armijo's share of the fall that the slope promises */

enum { MOST_SWEEPS = 100, MOST_HALVINGS = 60 };

static sparse_line line_of(const primal_state *primal, const working_column *member) {
  return line_between(&primal->model, member->first, member->last, false);
}

static working_column *working_end(const primal_state *primal) { return primal->working + primal->working_count; }

/* Minimises the model along one column. Returns its violation before that. */
static double visit_column(primal_state *primal, working_column *member) {
  sparse_line line = line_of(primal, member);
  penalty_rule penalty = primal->penalty;
  double weight = member->proposed;
  double slope = primal->gradient[member->column] + member->length * line_dot(line, primal->image);
  double violation = l1_violation(weight, slope + penalty.l2 * weight, penalty.l1);
  primal->run->work += line_work(line);
  if (violation == 0) return 0;
  double curvature = member->length * member->length;
  member->proposed = soft_threshold(curvature * weight - slope, penalty.l1) / (curvature + penalty.l2);
  line_add(line, (member->proposed - weight) * member->length, primal->image, 1);
  return violation;
}

/* Returns the sum of the squared violations. A column that is content at 0 is left out until the next step. */
static double sweep_columns(primal_state *primal) {
  double violation = 0;
  int64_t kept = 0;
  for (int64_t k = 0; k < primal->awake; k++) {
    if (k + 1 < primal->awake) line_prefetch(line_of(primal, &primal->working[primal->order[k + 1]]));
    working_column *member = &primal->working[primal->order[k]];
    double found = visit_column(primal, member);
    violation += found * found;
    if (found > 0 || member->proposed != 0 || member->previous != 0) primal->order[kept++] = primal->order[k];
  }
  primal->awake = kept;
  return violation;
}

static double weight_along(const primal_state *primal, const working_column *member, double length) {
  return (1 - length) * primal->weight[member->column] + length * member->proposed;
}

/* The rise in the penalty over part of the step. */
static double penalty_rise(const primal_state *primal, double length) {
  double rise = 0;
  for (const working_column *member = primal->working; member < working_end(primal); member++)
    rise += penalty_of_weight(primal->penalty, weight_along(primal, member, length)) -
            penalty_of_weight(primal->penalty, primal->weight[member->column]);
  return rise;
}

/* The rise in the objective over the whole step, if the loss were straight. */
static double straight_rise(const primal_state *primal) {
  double rise = penalty_rise(primal, 1);
  for (const working_column *member = primal->working; member < working_end(primal); member++)
    rise += (member->proposed - primal->weight[member->column]) * primal->gradient[member->column];
  return rise;
}

static double model_rise(const primal_state *primal) {
  double next = 0, other = 0;
  for (int64_t i = 0; i < primal->rows; i++) add_in_turn(&next, &other, primal->image[i] * primal->image[i]);
  return straight_rise(primal) + (next + other) / 2;
}

/* Carries on along the last sweep's move, but takes no weight past 0. */
static void coast(primal_state *primal, double momentum) {
  for (int64_t i = 0; i < primal->rows; i++) {
    double image = primal->image[i];
    primal->image[i] += momentum * (image - primal->previous_image[i]);
    primal->previous_image[i] = image;
  }
  for (working_column *member = primal->working; member < working_end(primal); member++) {
    double weight = member->proposed, ahead = weight + momentum * (weight - member->previous);
    member->previous = weight;
    member->proposed = ahead * weight > 0 ? ahead : 0;
    if (member->proposed != ahead) line_add(line_of(primal, member), -ahead * member->length, primal->image, 1);
  }
}

/* Goes back to where the sweep before ended. */
static void retreat(primal_state *primal) {
  memcpy(primal->image, primal->previous_image, (size_t)primal->rows * sizeof *primal->image);
  for (working_column *member = primal->working; member < working_end(primal); member++)
    member->proposed = member->previous;
}

/* The first sweep takes the fullest columns first, which leaves less for the others to explain. */
static void minimise_model(primal_state *primal) {
  memset(primal->image, 0, (size_t)primal->rows * sizeof *primal->image);
  for (primal->awake = 0; primal->awake < primal->working_count; primal->awake++)
    primal->order[primal->awake] = (int32_t)primal->awake;
  double lowest = INFINITY;
  for (int sweeps = 1, streak = 0;; sweeps++, streak++) {
    double violation = sweep_columns(primal), rise = model_rise(primal);
    if (rise > lowest && streak > 1) retreat(primal), streak = 0;
    lowest = fmin(lowest, rise);
    bool is_found = violation <= VIOLATION_FALL * VIOLATION_FALL * primal->violation;
    if (is_found || sweeps == MOST_SWEEPS || !descent_may_sweep(primal->run)) return;
    coast(primal, momentum_after(streak));
    descent_shuffle(primal->run, primal->order, primal->awake);
  }
}

static double loss_along(const primal_state *primal, double length) {
  double loss = 0;
  for (int64_t i = 0; i < primal->rows; i++) {
    double score = primal->score[i] + length * primal->change[i];
    loss += row_loss(primal->loss, score, primal->y[i], primal->parameter, primal->cost[i]).value;
  }
  return loss;
}

static void find_change(primal_state *primal) {
  memset(primal->change, 0, (size_t)primal->rows * sizeof *primal->change);
  for (const working_column *member = primal->working; member < working_end(primal); member++) {
    double step = member->proposed - primal->weight[member->column];
    if (step != 0) line_add(line_at(primal->run->lines, member->column, true), step, primal->change, 1);
  }
}

/* Halves the step until the objective falls enough. 0 if it never does. */
static double step_length(primal_state *primal) {
  const column_fit *fit = primal->run->fit;
  double promise = straight_rise(primal);
  for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
    double length = ldexp(1, -halvings);
    double rise = loss_along(primal, length) - fit->loss + penalty_rise(primal, length);
    if (rise <= SUFFICIENT_FALL * length * promise + OBJECTIVE_ROUNDING * fit->objective) return length;
  }
  return 0;
}

void primal_step(primal_state *primal) {
  primal_model_build(primal);
  minimise_model(primal);
  find_change(primal);
  double length = step_length(primal);
  for (const working_column *member = primal->working; length > 0 && member < working_end(primal); member++)
    primal->weight[member->column] = weight_along(primal, member, length);
}
