/* Coordinate descent on the CPU: on the dual under an L2 penalty, and on the primal under one with an L1 part. */
#ifndef TREADLE_TRAIN_DESCENT_DESCENT_H
#define TREADLE_TRAIN_DESCENT_DESCENT_H

#include "train/problem.h"

/* Refuses a problem that descent cannot solve, saying why. */
treadle_status descent_check(treadle_context *context, const train_problem *problem);

/* Whether it can solve the problem, and on that many such fits is likely to beat the usual method on the CPU. */
bool descent_suits(const train_problem *problem, double fits, int threads);

/* The layout of the CPU's matrix that it needs. */
static inline matrix_layout descent_layout(const train_problem *problem) {
  return problem->penalty.l1 > 0 ? LAYOUT_BY_COLUMNS : LAYOUT_BY_ROWS;
}

/* The constant column of that matrix. A free bias is kept apart. */
static inline double descent_bias(const train_problem *problem) {
  return problem->penalty.frees_bias ? -1 : problem->options.bias;
}

/* Works on all the running fits, and leaves their best weights in the model. Unless the problem's method is descent,
 * fits that are slow or outlast `most_passes` are left running, for that method to finish. Its passes over the data are
 * added to `products`. */
treadle_status descent_solve(const train_problem *problem, const matrix *x, double most_passes, int64_t *products);

#endif
