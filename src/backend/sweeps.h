/* The vector work of training, an element at a time. Both back ends compile this.
 *
 * A sweep applies one of these functions to every row, or every weight, of each chosen column, and adds up the three
 * numbers that it returns. The sums stay in the back end's memory, where the next sweep can use them. */
#ifndef TREADLE_BACKEND_SWEEPS_H
#define TREADLE_BACKEND_SWEEPS_H

#include "backend/loss.h"
#include "backend/vectors.h"

#include <stdbool.h>

/* A row that leaves a hinge keeps this share of its curvature from each step to the next, until that is below the
 * second share of the cost. Dropped at once, such rows come back and cut the next step short, again and again. */
#define FADING_CURVATURE 0.1
#define FADED_CURVATURE 1e-3

typedef enum {
  SWEEP_LOSS, /* over the rows, with a loss */
  SWEEP_ALONG_LINE,
  SWEEP_TANGENT,
  SWEEP_CLASS_TANGENT, /* over the rows */
  SWEEP_MOVE_SCORES,
  SWEEP_ADVANCE_SCORES,
  SWEEP_GRADIENT, /* over the weights */
  SWEEP_CG_START,
  SWEEP_CG_CURVATURE,
  SWEEP_CG_UPDATE,
  SWEEP_CG_DIRECTION,
  SWEEP_TRIAL,
  SWEEP_MOVE_WEIGHTS,
  SWEEP_ADVANCE_WEIGHTS,
  SWEEP_PENALTY
} sweep_kind;

typedef struct {
  double first, second, third;
} sweep_sums;

/* The members of the last line of each group have the working precision; the others are double. */
typedef struct {
  vectors label; /* one column for all */
  vectors score, trial_score, slope;
  vectors curvature, change; /* the change is X times the step */

  vectors weight, trial_weight, gradient;
  vectors preconditioner, step, residual, direction, product;
} sweep_vectors;

/* For the multiclass hinge, under which a row's label is the number of its class. The arrays are the back end's. */
typedef struct {
  int count;
  const double *cost;   /* of each class's rows */
  const double *margin; /* by which each class (a row) must beat each (a column); NULL if that is 1 for all others */
} class_table;

typedef struct {
  sweep_kind kind;
  treadle_loss loss;
  const struct own_loss *own; /* in the host's memory; NULL unless the loss is the user's */
  class_table classes;
  double fading; /* FADING_CURVATURE, or 0 for a loss whose curvature does not jump */
  int64_t length;
  column_set columns;
  sweep_vectors vector;
  loss_target target[MOST_WIDTH];
  /* Each column's factor: the ratio of the first sums of two earlier sweeps or, without those, the host's. */
  const sweep_sums *numerator, *denominator;
  double factor[MOST_WIDTH];
  sweep_sums *sums; /* one for each column of the block; NULL when none are wanted */
} sweep;

/* One column of a sweep. */
typedef struct {
  sweep_vectors vector;
  loss_target target;
  class_table classes;
  double fading, factor;
  int64_t offset;
} sweep_column;

PORTABLE sweep_column sweep_column_of(const sweep *task, int column) {
  double factor = task->factor[column];
  if (task->numerator) factor = task->numerator[column].first / task->denominator[column].first;
  int64_t stride = task->kind < SWEEP_GRADIENT ? task->vector.score.stride : task->vector.weight.stride;
  sweep_column view = {task->vector, task->target[column], task->classes, task->fading, factor, column * stride};
  return view;
}

PORTABLE double *exact(vectors block) { return (double *)block.data; }

PORTABLE double get(vectors block, int64_t i, number_type type) {
  return type == FLOAT64 ? exact(block)[i] : (double)((const float *)block.data)[i];
}

/* Returns the value as it was stored. */
PORTABLE double put(vectors block, int64_t i, number_type type, double value) {
  if (type == FLOAT64) return exact(block)[i] = value;
  return ((float *)block.data)[i] = (float)value;
}

PORTABLE sweep_sums terms(double first, double second, double third) {
  sweep_sums sums = {first, second, third};
  return sums;
}

PORTABLE sweep_sums sums_add(sweep_sums a, sweep_sums b) {
  return terms(a.first + b.first, a.second + b.second, a.third + b.third);
}

/* Exactly `to` at a factor of 1, so that a full step leaves the scores equal to a fresh product. */
PORTABLE double toward(double from, double to, double factor) { return to + (factor - 1) * (to - from); }

/* A sweep with a loss has three parts: choosing a row's score, the loss there, and what is made of that. */
PORTABLE bool sweep_has_loss(sweep_kind kind) { return kind <= SWEEP_TANGENT; }

PORTABLE double sweep_score(sweep_kind kind, number_type type, const sweep_column *c, int64_t row) {
  int64_t i = c->offset + row;
  double score = exact(c->vector.score)[i];
  if (kind == SWEEP_ALONG_LINE) return toward(score, exact(c->vector.trial_score)[i], c->factor);
  return kind == SWEEP_TANGENT ? score + c->factor * get(c->vector.change, i, type) : score;
}

PORTABLE double sweep_y(const sweep_column *c, int64_t row) { return target_y(c->target, exact(c->vector.label)[row]); }

PORTABLE sweep_sums sweep_loss(const sweep_column *c, int64_t i, number_type type, loss_point at) {
  exact(c->vector.slope)[i] = at.slope;
  double fading = c->fading * get(c->vector.curvature, i, type);
  bool lingers = fading > at.curvature && fading > FADED_CURVATURE * c->target.negative_cost;
  put(c->vector.curvature, i, type, lingers ? fading : at.curvature);
  return terms(at.value, 0, 0);
}

/* The loss part of the way to the trial point, how far its slope along the line has risen, and its curvature. */
PORTABLE sweep_sums sweep_along_line(const sweep_column *c, int64_t i, loss_point at) {
  double change = exact(c->vector.trial_score)[i] - exact(c->vector.score)[i];
  return terms(at.value, (at.slope - exact(c->vector.slope)[i]) * change, at.curvature * change * change);
}

/* The loss, its slope along the change, and the height of its tangent at a score of 0. */
PORTABLE sweep_sums sweep_tangent(const sweep_column *c, int64_t i, number_type type, double score, loss_point at) {
  exact(c->vector.slope)[i] = at.slope;
  return terms(at.value, at.slope * get(c->vector.change, i, type), at.value - at.slope * score);
}

/* `at` is the loss at sweep_score() and sweep_y(), before the row's cost. */
PORTABLE sweep_sums sweep_take_loss(sweep_kind kind, number_type type, const sweep_column *c, int64_t row, double score,
                                    loss_point at) {
  int64_t i = c->offset + row;
  loss_point costed = weighted(at, target_cost(c->target, exact(c->vector.label)[row]), 1);
  if (kind == SWEEP_LOSS) return sweep_loss(c, i, type, costed);
  return kind == SWEEP_ALONG_LINE ? sweep_along_line(c, i, costed) : sweep_tangent(c, i, type, score, costed);
}

PORTABLE sweep_sums sweep_built_in_loss(sweep_kind kind, treadle_loss loss, number_type type, const sweep_column *c,
                                        int64_t row) {
  double score = sweep_score(kind, type, c, row);
  return sweep_take_loss(kind, type, c, row, score, loss_at(loss, score, sweep_y(c, row), c->target.parameter));
}

/* The sums of sweep_tangent() for the multiclass hinge, which takes all the columns of a row together. */
PORTABLE sweep_sums sweep_class_tangent(const sweep_column *c, int64_t row, number_type type) {
  const class_table *classes = &c->classes;
  int64_t stride = c->vector.score.stride, own = (int64_t)exact(c->vector.label)[row], rival = own;
  double own_score = sweep_score(SWEEP_TANGENT, type, c, row + own * stride), worst = own_score - own_score;
  double rival_margin = 0, cost = classes->cost[own];
  for (int64_t m = 0; m < classes->count; m++) {
    double margin = classes->margin ? classes->margin[own * classes->count + m] : m != own;
    double excess = margin + sweep_score(SWEEP_TANGENT, type, c, row + m * stride) - own_score;
    if (excess > worst) worst = excess, rival = m, rival_margin = margin;
  }
  for (int64_t m = 0; m < classes->count; m++)
    exact(c->vector.slope)[row + m * stride] = cost * ((m == rival) - (m == own));
  double change = get(c->vector.change, row + rival * stride, type) - get(c->vector.change, row + own * stride, type);
  return terms(cost * worst, cost * change, cost * rival_margin);
}

PORTABLE sweep_sums sweep_advance(vectors current, vectors change, int64_t i, number_type type, double factor) {
  exact(current)[i] += factor * get(change, i, type);
  return terms(0, 0, 0);
}

PORTABLE sweep_sums sweep_move(vectors current, vectors trial, int64_t i, double factor) {
  exact(current)[i] = toward(exact(current)[i], exact(trial)[i], factor);
  return terms(0, 0, 0);
}

/* Adds the penalty's gradient to the loss's. */
PORTABLE sweep_sums sweep_gradient(const sweep_vectors *v, int64_t i) {
  double weight = exact(v->weight)[i], gradient = exact(v->gradient)[i] + weight;
  exact(v->gradient)[i] = gradient;
  return terms(weight * weight, gradient * gradient, 0);
}

/* The preconditioner arrives as the diagonal of X'DX, and leaves as the inverse of 1 + `share` of that. */
PORTABLE sweep_sums sweep_cg_start(const sweep_vectors *v, int64_t i, number_type type, double share) {
  double diagonal = get(v->preconditioner, i, type), residual = put(v->residual, i, type, -exact(v->gradient)[i]);
  double scale = put(v->preconditioner, i, type, 1 / (1 + share * diagonal));
  put(v->step, i, type, 0);
  return terms(residual * put(v->direction, i, type, scale * residual), residual * residual, 0);
}

/* The product holds X'DXd, so the Hessian times the direction d is d + product. */
PORTABLE sweep_sums sweep_cg_curvature(const sweep_vectors *v, int64_t i, number_type type) {
  double direction = get(v->direction, i, type);
  return terms(direction * (direction + get(v->product, i, type)), 0, 0);
}

PORTABLE sweep_sums sweep_cg_update(const sweep_vectors *v, int64_t i, number_type type, double alpha) {
  double direction = get(v->direction, i, type), bent = direction + get(v->product, i, type);
  double step = get(v->step, i, type), scale = get(v->preconditioner, i, type);
  double residual = put(v->residual, i, type, get(v->residual, i, type) - alpha * bent);
  put(v->step, i, type, step + alpha * direction);
  return terms(residual * (scale * residual), residual * residual, 0);
}

PORTABLE sweep_sums sweep_cg_direction(const sweep_vectors *v, int64_t i, number_type type, double beta) {
  double preconditioned = get(v->preconditioner, i, type) * get(v->residual, i, type);
  put(v->direction, i, type, preconditioned + beta * get(v->direction, i, type));
  return terms(0, 0, 0);
}

/* The trial point w + s, and g's, s's and w's for the step as it was rounded. */
PORTABLE sweep_sums sweep_trial(const sweep_vectors *v, int64_t i, number_type type) {
  double weight = exact(v->weight)[i], trial = weight + get(v->step, i, type), step = trial - weight;
  double gradient = exact(v->gradient)[i];
  exact(v->trial_weight)[i] = trial;
  return terms(gradient * step, step * step, weight * step);
}

/* A back end passes constants for the first three arguments, which leaves one branch of this in its loop. */
PORTABLE sweep_sums sweep_element(sweep_kind kind, treadle_loss loss, number_type type, const sweep_column *c,
                                  int64_t element) {
  const sweep_vectors *v = &c->vector;
  int64_t i = c->offset + element;
  switch (kind) {
  case SWEEP_LOSS:
  case SWEEP_ALONG_LINE:
  case SWEEP_TANGENT: return sweep_built_in_loss(kind, loss, type, c, element);
  case SWEEP_CLASS_TANGENT: return sweep_class_tangent(c, element, type);
  case SWEEP_ADVANCE_SCORES: return sweep_advance(v->score, v->change, i, type, c->factor);
  case SWEEP_ADVANCE_WEIGHTS: return sweep_advance(v->weight, v->step, i, type, c->factor);
  case SWEEP_PENALTY: return terms(exact(v->weight)[i] * exact(v->weight)[i] / 2, 0, 0);
  case SWEEP_MOVE_SCORES: return sweep_move(v->score, v->trial_score, i, c->factor);
  case SWEEP_GRADIENT: return sweep_gradient(v, i);
  case SWEEP_CG_START: return sweep_cg_start(v, i, type, c->factor);
  case SWEEP_CG_CURVATURE: return sweep_cg_curvature(v, i, type);
  case SWEEP_CG_UPDATE: return sweep_cg_update(v, i, type, c->factor);
  case SWEEP_CG_DIRECTION: return sweep_cg_direction(v, i, type, c->factor);
  case SWEEP_TRIAL: return sweep_trial(v, i, type);
  case SWEEP_MOVE_WEIGHTS: return sweep_move(v->weight, v->trial_weight, i, c->factor);
  }
  return terms(0, 0, 0);
}

#endif
