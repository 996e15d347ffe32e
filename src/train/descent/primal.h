/* Under a penalty with an L1 part: proximal Newton steps on a working set of columns, each found by coordinate
 * descent. After Yuan, Ho and Lin (2012). */
#ifndef TREADLE_TRAIN_DESCENT_PRIMAL_H
#define TREADLE_TRAIN_DESCENT_PRIMAL_H

#include "train/descent/run.h"

typedef struct {
  int32_t column;
  int64_t first, last; /* of its entries in the model */
  double length;       /* by which those were divided; its square is the curvature along the column */
  double proposed;     /* its weight at the end of the step */
  double previous;     /* and what that was after the sweep before */
} working_column;

typedef struct {
  descent_run *run;
  treadle_loss loss;
  double parameter;
  penalty_rule penalty;
  int64_t rows, columns;

  /* For each row. Slopes and curvatures include the cost. */
  double *y, *cost, *score, *slope, *root_curvature;
  double *change;                 /* in the score, over the whole step */
  double *image, *previous_image; /* the model's matrix times the step: now, and after the sweep before */

  double *weight, *gradient; /* for each column; the gradient is the loss's */

  working_column *working; /* the columns that have a weight, or would gain by one */
  int32_t *order;          /* of the `awake` ones, which a sweep visits, by their place in the set */
  int64_t working_count, awake;
  sparse_lines model; /* only its entries: see primal_model.c */
  double violation;   /* the squared length of the least subgradient */
} primal_state;

/* The element of the least subgradient, up to its sign, given the slope of all but the L1 part. */
static inline double l1_violation(double weight, double slope, double l1) {
  return weight != 0 ? fabs(slope + copysign(l1, weight)) : fabs(slope) > l1 ? fabs(slope) - l1 : 0;
}

static inline double penalty_of_weight(penalty_rule penalty, double weight) {
  return penalty.l1 * fabs(weight) + penalty.l2 * weight * weight / 2;
}

void primal_model_build(primal_state *primal);

/* Moves the weights of the working set, from the slopes and curvatures at their scores. */
void primal_step(primal_state *primal);

#endif
