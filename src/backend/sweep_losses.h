/* One row of a sweep with a loss. It has three parts: choosing the row's score, the loss there, and what is made of
 * that. The middle part is the only one that differs for a loss of the user's. Both back ends compile this. */
#ifndef TREADLE_BACKEND_SWEEP_LOSSES_H
#define TREADLE_BACKEND_SWEEP_LOSSES_H

#include "backend/sweeps.h"

PORTABLE double sweep_score(sweep_kind kind, number_type type, const sweep_column *c, int64_t row) {
  int64_t i = c->offset + row;
  double score = exact(c->vector.score)[i];
  if (kind == SWEEP_ALONG_LINE) return toward(score, exact(c->vector.trial_score)[i], c->factor);
  return sweep_is_tangent(kind) ? score + c->factor * get(c->vector.change, i, type) : score;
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

/* A blend of the tangents at a blur below and above the score, with the slope of the chord between them. Like any
 * blend, it lies under the loss; unlike a tangent, it turns gradually as the score passes a kink.
 * Gives the chord's height at the score, how far the blend is below that, and the blend's height at a score of 0. */
PORTABLE sweep_sums sweep_take_blunt(const sweep_column *c, int64_t row, double score, loss_point below,
                                     loss_point above) {
  double from_below = below.value + c->blur * below.slope, from_above = above.value - c->blur * above.slope;
  double turn = above.slope - below.slope, room = 2 * c->blur * turn,
         rise = above.value - from_below - c->blur * below.slope;
  double share = rise <= 0 ? 0 : rise >= room ? 1 : rise / room;
  double slope = below.slope + share * turn, blend = from_below + share * (from_above - from_below);
  double chord = (below.value + above.value) / 2, cost = target_cost(c->target, exact(c->vector.label)[row]);
  exact(c->vector.slope)[c->offset + row] = cost * slope;
  return terms(cost * chord, cost * (chord - blend), cost * (blend - slope * score));
}

PORTABLE sweep_sums sweep_built_in_loss(sweep_kind kind, treadle_loss loss, number_type type, const sweep_column *c,
                                        int64_t row) {
  double score = sweep_score(kind, type, c, row), y = sweep_y(c, row), p = c->target.parameter;
  if (kind != SWEEP_BLUNT_TANGENT) return sweep_take_loss(kind, type, c, row, score, loss_at(loss, score, y, p));
  return sweep_take_blunt(c, row, score, loss_at(loss, score - c->blur, y, p), loss_at(loss, score + c->blur, y, p));
}

#endif
