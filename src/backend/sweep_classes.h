/* The multiclass hinge, which takes all the columns of a row together. Both back ends compile this.
 * Each class bids its score plus its margin, and the loss is by how much the highest bid beats the row's own class. */
#ifndef TREADLE_BACKEND_SWEEP_CLASSES_H
#define TREADLE_BACKEND_SWEEP_CLASSES_H

#include "backend/sweep_losses.h"

typedef struct {
  const sweep_column *column;
  number_type type;
  int64_t row, own;
} class_row;

PORTABLE int64_t class_cell(class_row r, int64_t m) { return r.row + m * r.column->vector.score.stride; }

PORTABLE double class_margin(class_row r, int64_t m) {
  const class_table *classes = &r.column->classes;
  return classes->margin ? classes->margin[r.own * classes->count + m] : m != r.own;
}

PORTABLE double class_bid(class_row r, int64_t m) {
  return class_margin(r, m) + sweep_score(SWEEP_TANGENT, r.type, r.column, class_cell(r, m));
}

PORTABLE int64_t class_highest_bidder(class_row r) {
  int64_t rival = r.own;
  double highest = class_bid(r, r.own);
  for (int64_t m = 0; m < r.column->classes.count; m++) {
    double bid = class_bid(r, m);
    if (bid > highest) highest = bid, rival = m;
  }
  return rival;
}

/* The sums of sweep_tangent(). */
PORTABLE sweep_sums sweep_class_tangent(const sweep_column *c, int64_t row, number_type type) {
  class_row r = {c, type, row, (int64_t)exact(c->vector.label)[row]};
  int64_t rival = class_highest_bidder(r);
  double cost = c->classes.cost[r.own];
  for (int64_t m = 0; m < c->classes.count; m++)
    exact(c->vector.slope)[class_cell(r, m)] = cost * ((m == rival) - (m == r.own));
  double change = get(c->vector.change, class_cell(r, rival), type) - get(c->vector.change, class_cell(r, r.own), type);
  return terms(cost * (class_bid(r, rival) - class_bid(r, r.own)), cost * change, cost * class_margin(r, rival));
}

#endif
