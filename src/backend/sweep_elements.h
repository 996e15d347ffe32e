/* What each kind of sweep does with one element. Both back ends compile this. */
#ifndef TREADLE_BACKEND_SWEEP_ELEMENTS_H
#define TREADLE_BACKEND_SWEEP_ELEMENTS_H

#include "backend/sweep_classes.h"
#include "backend/sweep_weights.h"

PORTABLE sweep_sums sweep_set(vectors block, int64_t i, double value) {
  exact(block)[i] = value;
  return terms(0, 0, 0);
}

PORTABLE sweep_sums sweep_add(vectors block, int64_t i, double value) {
  return sweep_set(block, i, exact(block)[i] + value);
}

PORTABLE sweep_sums sweep_move(vectors current, vectors trial, int64_t i, double factor) {
  return sweep_set(current, i, toward(exact(current)[i], exact(trial)[i], factor));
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

  case SWEEP_CLASS_LOSS: return sweep_class_loss(class_row_at(kind, type, c, element));
  case SWEEP_CLASS_ALONG_LINE: return sweep_class_along_line(class_row_at(kind, type, c, element));
  case SWEEP_CLASS_BEND: return sweep_class_bend(class_row_at(kind, type, c, element));
  case SWEEP_CLASS_TANGENT: return sweep_class_tangent(class_row_at(kind, type, c, element));

  case SWEEP_MOVE_SCORES: return sweep_move(v->score, v->trial_score, i, c->factor);
  case SWEEP_ADVANCE_SCORES: return sweep_add(v->score, i, c->factor * get(v->change, i, type));
  case SWEEP_LIFT_SCORES: return sweep_add(v->score, i, c->factor);
  case SWEEP_RENEW_SHIFTS: return sweep_set(v->shift, i, c->setting.softness * exact(v->trial_score)[i]);

  case SWEEP_GRADIENT: return sweep_gradient(c, weight_at(c, element));
  case SWEEP_VIOLATION: return sweep_violation(c, weight_at(c, element));
  case SWEEP_TRIAL: return sweep_trial(c, weight_at(c, element), type);
  case SWEEP_MOVE_WEIGHTS: return sweep_move(v->weight, v->trial_weight, i, c->factor);
  case SWEEP_ADVANCE_WEIGHTS: return sweep_add(v->weight, i, c->factor * get(v->step, i, type));
  case SWEEP_LIFT_BIAS: return sweep_add(v->weight, i, c->factor * weight_at(c, element).is_free);
  case SWEEP_SHRINK: return sweep_shrink(c, weight_at(c, element));
  case SWEEP_PRUNE: return sweep_prune(c, weight_at(c, element));
  case SWEEP_CG_START: return sweep_cg_start(c, weight_at(c, element), type);
  case SWEEP_CG_CURVATURE:
    return terms(get(v->direction, i, type) * bent_direction(c, weight_at(c, element), type), 0, 0);
  case SWEEP_CG_UPDATE: return sweep_cg_update(c, weight_at(c, element), type);
  case SWEEP_CG_DIRECTION: return sweep_cg_direction(c, weight_at(c, element), type);
  case SWEEP_CG_CLIP: return sweep_cg_clip(c, weight_at(c, element), type);

  default: return terms(0, 0, 0); /* see sweep_operands.h */
  }
}

#endif
