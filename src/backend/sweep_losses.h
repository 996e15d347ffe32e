/* One row of a sweep with a loss. It has three parts: choosing the row's score, the loss there, and what is made of
 * that. The middle part is the only one that differs for a loss of the user's. Both back ends compile this. */
#ifndef TREADLE_BACKEND_SWEEP_LOSSES_H
#define TREADLE_BACKEND_SWEEP_LOSSES_H

#include "backend/sweeps.h"

#define HEIGHT_ROUNDING 1e-15 /* a few units in the last place */

PORTABLE double sweep_score(sweep_kind kind, number_type type, const sweep_column *c, int64_t row) {
  int64_t i = c->offset + row;
  double score = exact(c->vector.score)[i];
  if (kind == SWEEP_ALONG_LINE) return toward(score, exact(c->vector.trial_score)[i], c->factor) + c->lifts * c->factor;
  return sweep_is_tangent(kind) ? score + c->factor * get(c->vector.change, i, type) : score;
}

PORTABLE double sweep_y(const sweep_column *c, int64_t row) { return target_y(c->target, exact(c->vector.label)[row]); }

PORTABLE double sweep_row_weight(const sweep_column *c, int64_t row) {
  double weight = c->weighs * exact(c->vector.row_weight)[row] + (1 - c->weighs);
  return exact(c->vector.fold)[row] == c->left_out ? 0 : weight;
}

PORTABLE double sweep_cost(const sweep_column *c, int64_t row) {
  return target_cost(c->target, exact(c->vector.label)[row]) * sweep_row_weight(c, row);
}

PORTABLE void sweep_store_loss(const sweep_column *c, int64_t i, number_type type, loss_point at) {
  exact(c->vector.slope)[i] = at.slope;
  double fading = c->fading * get(c->vector.curvature, i, type);
  bool lingers = fading > at.curvature && fading > FADED_CURVATURE * c->target.negative_cost;
  put(c->vector.curvature, i, type, lingers ? fading : at.curvature);
}

/* The sums of sweep_soft_loss(), for a loss that needs no softening. */
PORTABLE sweep_sums sweep_loss(const sweep_column *c, int64_t i, number_type type, loss_point at) {
  sweep_store_loss(c, i, type, at);
  return terms(at.value, 0, at.value);
}

/* `soft` is the softened loss at the score plus the row's shift. Its slope is the row's next multiplier, which is left
 * in the trial scores. Gives the soft loss, how far the true loss is above its tangent of that slope, and the true
 * loss. */
PORTABLE sweep_sums sweep_soft_loss(const sweep_column *c, int64_t row, number_type type, loss_point soft,
                                    double sharp) {
  int64_t i = c->offset + row;
  double cost = sweep_cost(c, row);
  double tangent = soft.value + soft.slope * (c->setting.softness * soft.slope / 2 - exact(c->vector.shift)[i]);
  sweep_store_loss(c, i, type, costed(soft, cost));
  exact(c->vector.trial_score)[i] = soft.slope;
  return terms(cost * soft.value, cost * (sharp - tangent), cost * sharp);
}

/* The loss part of the way to the trial point, how far its slope along the line has risen, and its curvature.
 * Along a line that lifts: the size of the slope, the slope itself, and the curvature. */
PORTABLE sweep_sums sweep_along_line(const sweep_column *c, int64_t i, loss_point at) {
  double change = exact(c->vector.trial_score)[i] - exact(c->vector.score)[i] + c->lifts, stays = 1 - c->lifts;
  return terms(stays * at.value + c->lifts * fabs(at.slope), (at.slope - stays * exact(c->vector.slope)[i]) * change,
               at.curvature * change * change);
}

/* Where a line through `value` at `score` stands at a score of 0. Far out, the two terms all but cancel, so it is
 * lowered by what their rounding could have added: a plane must never rise above the loss. */
PORTABLE double height_at_zero(double value, double slope, double score) {
  return value - slope * score - HEIGHT_ROUNDING * (fabs(value) + fabs(slope * score));
}

/* The loss, its slope along the change, and the height of its tangent at a score of 0. */
PORTABLE sweep_sums sweep_tangent(const sweep_column *c, int64_t i, number_type type, double score, loss_point at) {
  exact(c->vector.slope)[i] = at.slope;
  return terms(at.value, at.slope * get(c->vector.change, i, type), height_at_zero(at.value, at.slope, score));
}

/* `at` is the loss at sweep_score() and sweep_y(), before the row's cost. */
PORTABLE sweep_sums sweep_take_loss(sweep_kind kind, number_type type, const sweep_column *c, int64_t row, double score,
                                    loss_point at) {
  int64_t i = c->offset + row;
  loss_point paid = costed(at, sweep_cost(c, row));
  if (kind == SWEEP_LOSS) return sweep_loss(c, i, type, paid);
  return kind == SWEEP_ALONG_LINE ? sweep_along_line(c, i, paid) : sweep_tangent(c, i, type, score, paid);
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
  double chord = (below.value + above.value) / 2;
  loss_point paid = costed(loss_of(chord, slope, 0), sweep_cost(c, row));
  double paid_blend = costed(loss_of(blend, 0, 0), sweep_cost(c, row)).value;
  exact(c->vector.slope)[c->offset + row] = paid.slope;
  return terms(paid.value, paid.value - paid_blend, height_at_zero(paid_blend, paid.slope, score));
}

PORTABLE sweep_sums sweep_built_in_loss(sweep_kind kind, treadle_loss loss, number_type type, const sweep_column *c,
                                        int64_t row) {
  double score = sweep_score(kind, type, c, row), y = sweep_y(c, row), p = c->target.parameter;
  const kink_rule sharp = {false, 0}, soft = {true, c->setting.softness};
  if (kind == SWEEP_BLUNT_TANGENT)
    return sweep_take_blunt(c, row, score, loss_at(loss, score - c->blur, y, p, sharp),
                            loss_at(loss, score + c->blur, y, p, sharp));
  loss_point at = loss_at(loss, score, y, p, sharp);
  if (kind == SWEEP_TANGENT || !loss_has_kink(loss)) return sweep_take_loss(kind, type, c, row, score, at);
  loss_point softened = loss_at(loss, score + exact(c->vector.shift)[c->offset + row], y, p, soft);
  if (kind == SWEEP_LOSS) return sweep_soft_loss(c, row, type, softened, at.value);
  return sweep_take_loss(kind, type, c, row, score, softened);
}

#endif
