/* The vector work of training.
 *
 * A sweep applies a function of sweep_elements.h to every row, or every weight, of each chosen column, and adds up the
 * three numbers that it returns. The sums stay in the back end's memory, where the next sweep can use them. */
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
  SWEEP_BLUNT_TANGENT,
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
  double blur;   /* of a blunt tangent: how far it looks to each side of a score */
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
  double fading, blur, factor;
  int64_t offset;
} sweep_column;

PORTABLE sweep_column sweep_column_of(const sweep *task, int column) {
  double factor = task->factor[column];
  if (task->numerator) factor = task->numerator[column].first / task->denominator[column].first;
  int64_t stride = task->kind < SWEEP_GRADIENT ? task->vector.score.stride : task->vector.weight.stride;
  sweep_column view = {task->vector, task->target[column], task->classes, task->fading, task->blur,
                       factor,       column * stride};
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

PORTABLE bool sweep_has_loss(sweep_kind kind) { return kind <= SWEEP_BLUNT_TANGENT; }

PORTABLE bool sweep_is_tangent(sweep_kind kind) { return kind == SWEEP_TANGENT || kind == SWEEP_BLUNT_TANGENT; }

#endif
