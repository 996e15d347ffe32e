/* What each kind of sweep does with one element. Both back ends compile this. */
#ifndef TREADLE_BACKEND_SWEEP_ELEMENTS_H
#define TREADLE_BACKEND_SWEEP_ELEMENTS_H

#include "backend/sweep_classes.h"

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
  case SWEEP_TANGENT:
  case SWEEP_BLUNT_TANGENT: return sweep_built_in_loss(kind, loss, type, c, element);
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
