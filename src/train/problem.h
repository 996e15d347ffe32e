/* A training job as a list of two-class or regression fits, one for each column of the model. */
#ifndef TREADLE_TRAIN_PROBLEM_H
#define TREADLE_TRAIN_PROBLEM_H

#include "backend/loss.h"
#include "data/dataset.h"
#include "data/model.h"
#include "treadle/train.h"

typedef enum { FIT_RUNNING, FIT_CONVERGED, FIT_STALLED, FIT_OUT_OF_ITERATIONS } fit_state;

/* One column's task, and how far it has come. It holds nothing of a back end, so it can move between them. */
typedef struct {
  loss_target target;
  double gap;           /* stop at this relative duality gap */
  double gradient_fall; /* and when the gradient's norm is this share of its norm at 0; infinity for no such rule */

  fit_state state;
  int64_t iterations;
  double objective;
  double loss; /* the objective without the penalty */
  double gradient_squared;
  double first_gradient_squared;
  double least_gradient_squared;
  bool scores_blended; /* along a step, so that rounding may have parted them from Xw */
  int idle_steps;      /* in a row, that improved neither the objective nor the gradient */
} column_fit;

typedef struct {
  const treadle_dataset *data;
  treadle_train_options options;
  treadle_loss loss;
  double *labels;       /* of all the rows */
  treadle_model *model; /* holds the weights of every column that is not on a back end */
  column_fit *fits;     /* model->columns of them */
} train_problem;

/* The caller's options, with defaults for any that its version lacks, checked. */
treadle_status train_options_take(treadle_context *context, const treadle_train_options *given,
                                  treadle_train_options *options);

/* After a failure too, release the problem. */
treadle_status problem_create(treadle_context *context, const treadle_dataset *data,
                              const treadle_train_options *options, train_problem *problem);
void train_problem_release(train_problem *problem);

/* The squared gradient at which a column may stop. Half the squared gradient is its duality gap. */
static inline double fit_gradient_goal(const column_fit *fit) {
  double by_gap = 2 * fit->gap * fit->objective;
  if (isinf(fit->gradient_fall)) return by_gap;
  return fmin(by_gap, fit->gradient_fall * fit->gradient_fall * fit->first_gradient_squared);
}

/* What a column aims for: its goal, and that the gap has fallen as far relative to where it began. Under a tiny
 * cost, weights of zero are already within the gap, though they predict nothing. */
static inline double fit_gradient_aim(const column_fit *fit) {
  return fmin(fit_gradient_goal(fit), fit->gap * fit->first_gradient_squared);
}

/* Beyond this a value's square, summed over the rows, is in danger of overflowing. */
#define LARGEST_TRAINABLE 1e149

#endif
