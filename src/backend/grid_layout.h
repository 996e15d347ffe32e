/* The points of a product rule, as both back ends walk them.
 *
 * Every axis is cut into the same number of divisions and has the same nodes, listed as runs of evenly spaced ones that
 * share a weight. A row is a choice of a node on each axis but the last. A strip is a piece of one run along the last
 * axis, in one row: a plain sum over it is weighted once, so the loop over points knows nothing of the rule.
 *
 *   trapezoid, 8 intervals    position  0 1 2 3 4 5 6 7 8
 *                             run       a b c b c b c b d
 *
 * Strips are numbered with the row varying fastest, so neighbours have the same length. */
#ifndef TREADLE_BACKEND_GRID_LAYOUT_H
#define TREADLE_BACKEND_GRID_LAYOUT_H

#include "base/compensated.h"

#include <math.h>
#include <stdbool.h>

/* Nodes at first + k * step for k below count, in divisions from the lower end. `step` is a whole number. */
typedef struct {
  double first, step;
  int64_t count;
  double weight, coarse_weight;    /* in divisions, for the rule and for a coarser one on some of its nodes */
  int64_t first_node, first_piece; /* what the runs before it hold; grid_plan() sets these */
} grid_run;

typedef struct {
  double lower, middle, upper, spacing;
} grid_axis;

typedef struct {
  double divisions;
  int64_t nodes, rows, strips;
  int run_count, strip_points;
} grid_shape;

/* Points at origin + (position + k * step) * spacing, for k below count. */
typedef struct {
  double origin, position, step;
  double weight, coarse_weight;
  int count;
} grid_piece;

#define NO_FAULT INT64_MAX

/* A point at which the integrand is not finite: its row, or NO_FAULT, and where it lies on the last axis. */
typedef struct {
  int64_t row;
  double x, value;
} grid_fault;

typedef struct {
  compensated sum, coarse_sum;
  double mass; /* the rule applied to |f|, roughly */
  grid_fault fault;
} grid_sums;

/* Measures from the nearest of the ends and the middle, which are thus hit exactly and never overshot. */
PORTABLE grid_piece piece_from(const grid_shape *shape, const grid_axis *axis, const grid_run *run, int64_t node) {
  double whole = (double)node * run->step, position = whole + run->first;
  double anchor = shape->divisions / 2, origin = axis->middle;
  if (position < shape->divisions / 4) anchor = 0, origin = axis->lower;
  if (position > shape->divisions * 3 / 4) anchor = shape->divisions, origin = axis->upper;
  grid_piece piece = {origin,
                      whole - anchor + run->first,
                      run->step,
                      run->weight * axis->spacing,
                      run->coarse_weight * axis->spacing,
                      (int)least(shape->strip_points, run->count - node)};
  return piece;
}

PORTABLE const grid_run *run_holding(const grid_shape *shape, const grid_run *runs, int64_t number, bool is_node) {
  int low = 0, high = shape->run_count - 1;
  while (low < high) {
    int middle = (low + high + 1) / 2;
    if ((is_node ? runs[middle].first_node : runs[middle].first_piece) <= number)
      low = middle;
    else
      high = middle - 1;
  }
  return &runs[low];
}

PORTABLE grid_piece grid_piece_at(const grid_shape *shape, const grid_axis *axis, const grid_run *runs, int64_t piece) {
  const grid_run *run = run_holding(shape, runs, piece, false);
  return piece_from(shape, axis, run, (piece - run->first_piece) * shape->strip_points);
}

typedef struct {
  double x, weight, coarse_weight;
} grid_node;

PORTABLE grid_node grid_node_at(const grid_shape *shape, const grid_axis *axis, const grid_run *runs, int64_t number) {
  const grid_run *run = run_holding(shape, runs, number, true);
  grid_piece piece = piece_from(shape, axis, run, number - run->first_node);
  grid_node found = {piece.origin + piece.position * axis->spacing, piece.weight, piece.coarse_weight};
  return found;
}

PORTABLE grid_sums grid_sums_empty(void) {
  grid_sums empty = {{0, 0}, {0, 0}, 0, {NO_FAULT, 0, 0}};
  return empty;
}

/* Keeps the one in the earlier row, and within a row the lower. */
PORTABLE void grid_note_fault(grid_fault *first, grid_fault other) {
  if (other.row < first->row || (other.row == first->row && other.x < first->x)) *first = other;
}

PORTABLE void grid_add_strip(grid_sums *sums, const grid_piece *strip, double sum, double mass) {
  compensated_add(&sums->sum, strip->weight * sum);
  compensated_add(&sums->coarse_sum, strip->coarse_weight * sum);
  sums->mass += strip->weight * mass;
}

#endif
