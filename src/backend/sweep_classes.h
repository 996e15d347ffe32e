/* The losses that take all the columns of a row together. Both back ends compile this.
 *
 * Each class bids its score, plus its margin under the hinge. A loss is a mixture of the bids less the row's own, and
 * less a price on mixing. The hinge takes the highest alone; softened, it shares among those above a level; and softmax
 * shares by their exponentials. A row's slopes are the shares, less 1 for its own class. With d the curvatures that are
 * stored, its Hessian is diag(d) - dd' / sum(d). */
#ifndef TREADLE_BACKEND_SWEEP_CLASSES_H
#define TREADLE_BACKEND_SWEEP_CLASSES_H

#include "backend/sweep_losses.h"

typedef struct {
  sweep_kind kind;
  number_type type;
  const sweep_column *column;
  int64_t row;
  int own, count;
  double cost;
  double softness; /* 0 under softmax, and for a tangent */
} class_row;

PORTABLE class_row class_row_at(sweep_kind kind, number_type type, const sweep_column *c, int64_t row) {
  int own = (int)exact(c->vector.label)[row];
  class_row r = {
      kind, type, c, row, own, c->classes.count, c->classes.cost[own] * sweep_row_weight(c, row), c->setting.softness};
  return r;
}

PORTABLE bool class_is_softmax(class_row r) { return r.column->classes.is_softmax; }
PORTABLE int64_t class_cell(class_row r, int m) { return r.row + m * r.column->vector.score.stride; }

PORTABLE double class_margin(class_row r, int m) {
  const double *margin = r.column->classes.margin;
  return class_is_softmax(r) ? 0 : margin ? margin[(int64_t)r.own * r.count + m] : m != r.own;
}

/* The softness times the share that the class had at the last renewal of the multipliers. */
PORTABLE double class_shift(class_row r, int m) {
  return r.softness > 0 ? exact(r.column->vector.shift)[class_cell(r, m)] + r.softness * (m == r.own) : 0;
}

PORTABLE double class_bid(class_row r, int m) {
  sweep_kind like = r.kind == SWEEP_CLASS_TANGENT ? SWEEP_TANGENT
                    : r.kind == SWEEP_CLASS_LOSS  ? SWEEP_LOSS
                                                  : SWEEP_ALONG_LINE;
  return class_margin(r, m) + sweep_score(like, r.type, r.column, class_cell(r, m)) + class_shift(r, m);
}

PORTABLE int class_highest_bidder(class_row r) {
  int rival = r.own;
  double highest = class_bid(r, r.own);
  for (int m = 0; m < r.count; m++) {
    double bid = class_bid(r, m);
    if (bid > highest) highest = bid, rival = m;
  }
  return rival;
}

/* A class's share is a function of its bid less the highest, less the level, times the scale. */
typedef struct {
  double highest, level, scale;
  double stiffness; /* under the hinge, of each class with a share; 0 if one class has it all */
} class_mixture;

/* Under the hinge, the level rises until the bids stand above it by the softness in all: Michelot's method. */
PORTABLE class_mixture class_mix(class_row r) {
  class_mixture mix = {class_bid(r, class_highest_bidder(r)), -r.softness, 0, 0};
  for (int before = r.count + 1;;) {
    int above = 0;
    double total = 0;
    for (int m = 0; m < r.count; m++) {
      double over = class_bid(r, m) - mix.highest - mix.level;
      if (class_is_softmax(r))
        total += exp(over);
      else if (over > 0)
        above++, total += over;
    }
    mix.scale = 1 / total;
    mix.stiffness = above > 1 ? 1 / r.softness : 0;
    if (above <= 1 || above >= before) return mix;
    mix.level += (total - r.softness) / above;
    before = above;
  }
}

/* A class's part of the loss at unit cost: its value is that of the softened hinge, and 0 under softmax. */
PORTABLE loss_point class_part(class_row r, class_mixture mix, int m) {
  double bid = class_bid(r, m) - mix.highest, over = bid - mix.level;
  double share = mix.scale * (class_is_softmax(r) ? exp(over) : over > 0 ? over : 0), slope = share - (m == r.own);
  if (class_is_softmax(r)) return loss_of(0, slope, share);
  return loss_of(slope * (bid - r.softness * (slope / 2 + (m == r.own))), slope, over > 0 ? mix.stiffness : 0);
}

PORTABLE double softmax_value(class_row r, class_mixture mix) {
  return class_is_softmax(r) ? mix.highest - class_bid(r, r.own) - log(mix.scale) : 0;
}

PORTABLE sweep_sums class_hinge_tangent(class_row r) {
  const sweep_vectors *v = &r.column->vector;
  int rival = class_highest_bidder(r);
  for (int m = 0; m < r.count; m++) exact(v->slope)[class_cell(r, m)] = r.cost * ((m == rival) - (m == r.own));
  double change = get(v->change, class_cell(r, rival), r.type) - get(v->change, class_cell(r, r.own), r.type);
  return terms(r.cost * (class_bid(r, rival) - class_bid(r, r.own)), r.cost * change, r.cost * class_margin(r, rival));
}

PORTABLE sweep_sums softmax_tangent(class_row r) {
  const sweep_vectors *v = &r.column->vector;
  class_mixture mix = class_mix(r);
  double value = r.cost * softmax_value(r, mix), height = value, along = 0;
  for (int m = 0; m < r.count; m++) {
    double slope = exact(v->slope)[class_cell(r, m)] = r.cost * class_part(r, mix, m).slope;
    along += slope * get(v->change, class_cell(r, m), r.type);
    height = height_at_zero(height, slope, class_bid(r, m));
  }
  return terms(value, along, height);
}

/* The sums of sweep_tangent(). */
PORTABLE sweep_sums sweep_class_tangent(class_row r) {
  return class_is_softmax(r) ? softmax_tangent(r) : class_hinge_tangent(r);
}

/* The sums of sweep_loss() or sweep_soft_loss(). */
PORTABLE sweep_sums sweep_class_loss(class_row r) {
  const sweep_vectors *v = &r.column->vector;
  class_mixture mix = class_mix(r);
  double own_bid = class_bid(r, r.own) - class_shift(r, r.own), value = softmax_value(r, mix), sharp = 0, mixed = 0;
  for (int m = 0; m < r.count; m++) {
    loss_point part = class_part(r, mix, m);
    double lead = class_bid(r, m) - class_shift(r, m) - own_bid;
    value += part.value, mixed += part.slope * lead, sharp = fmax(sharp, lead);
    sweep_store_loss(r.column, class_cell(r, m), r.type, costed(part, r.cost));
    exact(v->trial_score)[class_cell(r, m)] = part.slope;
  }
  if (class_is_softmax(r)) return terms(r.cost * value, 0, r.cost * value);
  return terms(r.cost * value, r.cost * (sharp - mixed), r.cost * sharp);
}

/* The sums of sweep_along_line(). */
PORTABLE sweep_sums sweep_class_along_line(class_row r) {
  const sweep_vectors *v = &r.column->vector;
  class_mixture mix = class_mix(r);
  double value = softmax_value(r, mix), rise = 0, total = 0, mean = 0, squares = 0;
  for (int m = 0; m < r.count; m++) {
    loss_point part = class_part(r, mix, m);
    int64_t i = class_cell(r, m);
    double change = exact(v->trial_score)[i] - exact(v->score)[i];
    value += part.value, rise += (r.cost * part.slope - exact(v->slope)[i]) * change;
    total += part.curvature, mean += part.curvature * change, squares += part.curvature * change * change;
  }
  return terms(r.cost * value, rise, total > 0 ? r.cost * (squares - mean * mean / total) : 0);
}

/* Multiplies the row's changes by its Hessian. */
PORTABLE sweep_sums sweep_class_bend(class_row r) {
  const sweep_vectors *v = &r.column->vector;
  double total = 0, mean = 0;
  for (int m = 0; m < r.count; m++) {
    double curvature = get(v->curvature, class_cell(r, m), r.type);
    total += curvature, mean += curvature * get(v->change, class_cell(r, m), r.type);
  }
  mean = total > 0 ? mean / total : 0;
  for (int m = 0; m < r.count; m++) {
    int64_t i = class_cell(r, m);
    put(v->change, i, r.type, get(v->curvature, i, r.type) * (get(v->change, i, r.type) - mean));
  }
  return terms(0, 0, 0);
}

#endif
