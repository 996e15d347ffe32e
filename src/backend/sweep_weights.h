/* One weight of a sweep. Both back ends compile this.
 *
 * Under an L1 penalty a step stays in one orthant, where that penalty is linear. A weight that is to be 0 after the
 * step is pinned: its preconditioner is 0, which keeps conjugate gradients off it. */
#ifndef TREADLE_BACKEND_SWEEP_WEIGHTS_H
#define TREADLE_BACKEND_SWEEP_WEIGHTS_H

#include "backend/sweeps.h"

#define FREE_RIDGE 1e-6 /* keeps the Hessian definite where no row gives a free bias any curvature */

/* A weight, its place in the block, and its own penalty. */
typedef struct {
  int64_t i;
  double value, is_free, l1, l2;
} weight_view;

PORTABLE weight_view weight_at(const sweep_column *c, int64_t element) {
  double is_free = get(c->vector.is_free, element, FLOAT32), share = 1 - is_free;
  weight_view w = {c->offset + element, exact(c->vector.weight)[c->offset + element], is_free, share * c->penalty.l1,
                   share * c->penalty.l2};
  return w;
}

PORTABLE double weight_penalty(const sweep_column *c, weight_view w, double value) {
  return w.l1 * fabs(value) + value * (w.l2 * value / 2 + w.is_free * c->setting.tilt);
}

PORTABLE double weight_ridge(const sweep_column *c, weight_view w) {
  return w.l2 + c->setting.damping + w.is_free * FREE_RIDGE;
}

/* The sign that a weight keeps during a step. */
PORTABLE double weight_side(const sweep_column *c, weight_view w) {
  double gradient = exact(c->vector.gradient)[w.i];
  return copysign(1.0, w.value != 0 ? w.value : -gradient);
}

/* Turns the loss's gradient into the objective's least subgradient g. Gives the penalty, g'g and w'g. */
PORTABLE sweep_sums sweep_gradient(const sweep_column *c, weight_view w) {
  double smooth = exact(c->vector.gradient)[w.i] + w.l2 * w.value + w.is_free * c->setting.tilt;
  double absorbed = smooth > w.l1 ? w.l1 : smooth < -w.l1 ? -w.l1 : smooth;
  double gradient = smooth + (w.value != 0 ? copysign(w.l1, w.value) : -absorbed);
  exact(c->vector.gradient)[w.i] = gradient;
  return terms(weight_penalty(c, w, w.value), gradient * gradient, w.value * gradient);
}

/* The eighth power of the subgradient times the factor, and the size of a free weight's. */
PORTABLE sweep_sums sweep_violation(const sweep_column *c, weight_view w) {
  double gradient = exact(c->vector.gradient)[w.i], scaled = c->factor * gradient;
  double square = scaled * scaled, fourth = square * square;
  return terms(fourth * fourth, w.is_free * fabs(gradient), 0);
}

/* Zeroes the weights of the columns that no row with a slope touches, and counts those that were not yet zero. */
PORTABLE sweep_sums sweep_prune(const sweep_column *c, weight_view w) {
  double kept = exact(c->vector.gradient)[w.i] == w.value ? w.is_free * w.value : w.value;
  exact(c->vector.weight)[w.i] = kept;
  return terms(kept == w.value ? 0 : 1, 0, 0);
}

/* Scales the weights, and gives their penalty. */
PORTABLE sweep_sums sweep_shrink(const sweep_column *c, weight_view w) {
  return terms(weight_penalty(c, w, exact(c->vector.weight)[w.i] = c->factor * w.value), 0, 0);
}

/* The squares of the residual, with and without the preconditioner, over the weights that are not pinned. */
PORTABLE sweep_sums residual_squares(const sweep_column *c, weight_view w, double residual, double scale) {
  double square = residual * residual;
  return terms(scale * square, scale == 0 ? 0 : square * (1 + w.is_free * c->free_emphasis), 0);
}

/* The preconditioner arrives as the diagonal of X'DX, and leaves as the inverse of the ridge + a share of that. */
PORTABLE sweep_sums sweep_cg_start(const sweep_column *c, weight_view w, number_type type) {
  const sweep_vectors *v = &c->vector;
  double residual = put(v->residual, w.i, type, -exact(v->gradient)[w.i]);
  double inverse = 1 / (weight_ridge(c, w) + c->factor * get(v->preconditioner, w.i, type));
  double moves = w.l1 > 0 ? fabs(w.value) + fabs(residual) : 1;
  double scale = put(v->preconditioner, w.i, type, moves == 0 ? 0 : inverse);
  put(v->step, w.i, type, 0);
  put(v->direction, w.i, type, scale * residual);
  return residual_squares(c, w, residual, scale);
}

/* The product holds X'DXd, to which the Hessian adds the ridge times the direction d. */
PORTABLE double bent_direction(const sweep_column *c, weight_view w, number_type type) {
  return weight_ridge(c, w) * get(c->vector.direction, w.i, type) + get(c->vector.product, w.i, type);
}

PORTABLE sweep_sums sweep_cg_update(const sweep_column *c, weight_view w, number_type type) {
  const sweep_vectors *v = &c->vector;
  double residual = put(v->residual, w.i, type, get(v->residual, w.i, type) - c->factor * bent_direction(c, w, type));
  put(v->step, w.i, type, get(v->step, w.i, type) + c->factor * get(v->direction, w.i, type));
  return residual_squares(c, w, residual, get(v->preconditioner, w.i, type));
}

PORTABLE sweep_sums sweep_cg_direction(const sweep_column *c, weight_view w, number_type type) {
  const sweep_vectors *v = &c->vector;
  double preconditioned = get(v->preconditioner, w.i, type) * get(v->residual, w.i, type);
  put(v->direction, w.i, type, preconditioned + c->factor * get(v->direction, w.i, type));
  return terms(0, 0, 0);
}

/* Pins the weights that the step takes through 0, and sets the direction that brings them back there.
 * Gives the squares of that and of the step, each over the preconditioner. */
PORTABLE sweep_sums sweep_cg_clip(const sweep_column *c, weight_view w, number_type type) {
  const sweep_vectors *v = &c->vector;
  double step = get(v->step, w.i, type), scale = get(v->preconditioner, w.i, type), reached = w.value + step;
  double back = w.l1 * scale * weight_side(c, w) * reached < 0 ? -reached : 0, stiffness = scale == 0 ? 0 : 1 / scale;
  put(v->direction, w.i, type, back);
  put(v->preconditioner, w.i, type, back == 0 ? scale : 0);
  return terms(stiffness * back * back, stiffness * step * step, 0);
}

/* The trial point, and along the step as it was rounded: the objective's slope, and the penalty's curvature and slope.
 */
PORTABLE sweep_sums sweep_trial(const sweep_column *c, weight_view w, number_type type) {
  const sweep_vectors *v = &c->vector;
  double side = weight_side(c, w), reached = w.value + get(v->step, w.i, type);
  double clearance = w.l1 > 0 ? get(v->preconditioner, w.i, type) * side * reached : 1;
  double trial = exact(v->trial_weight)[w.i] = clearance <= 0 ? 0 : reached, step = trial - w.value;
  double penalty_slope = w.l1 * side + w.l2 * w.value + w.is_free * c->setting.tilt;
  return terms(exact(v->gradient)[w.i] * step, w.l2 * step * step, penalty_slope * step);
}

#endif
