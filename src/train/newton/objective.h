/* The penalty plus the sum of losses, for a block of fits on one back end. A kinked loss is seen softened. */
#ifndef TREADLE_TRAIN_NEWTON_OBJECTIVE_H
#define TREADLE_TRAIN_NEWTON_OBJECTIVE_H

#include "linalg/matrix.h"
#include "linalg/vectors.h"
#include "train/placement.h"
#include "train/sweeper.h"

/* Where sweeps leave their sums. CG alternates between the first two, as each step needs the last one's. */
typedef enum { SUMS_EVEN, SUMS_ODD, SUMS_OTHER, SUMS_NONE } sums_slot;

/* What an evaluation finds, with g the least subgradient of what Newton's steps minimise. */
typedef struct {
  double penalty, soft_loss, loss;
  double softening_gap;          /* how far the true loss is above its tangents at the soft loss's slopes */
  double squares, along_weights; /* g'g and w'g */
  double violation;              /* under a pure L1 penalty, the 8-norm of g / l1 */
  double free_slope;             /* the size of g at free biases, where that may not be 0 */
} evaluation;

/* What Newton's method keeps for each fit. */
typedef struct {
  evaluation now;
  double least_squares;
  double lower_bound;                 /* the best so far */
  double least_loss, slightest_class; /* see totals.h */
  double caution;                     /* under an L1 penalty, the damping for each unit of the subgradient */
  double last_softening_gap, last_gain;
  int prunings;
} newton_column;

typedef struct {
  const train_problem *problem;
  matrix *x;
  placement *place;
  int width;
  column_fit *fit; /* `width` of the problem's */
  newton_column column[MOST_WIDTH];
  sweeper sweeps;
  sweep_sums *sums; /* MOST_WIDTH for each slot, in the back end's memory */
  void *exact_memory, *working_memory;
  double longest_row; /* where a certificate needs it */
  double progress;    /* of the whole job, for the callback */
} objective;

/* Fits `first` onward of the problem, with weights of zero. After a failure too, release it. */
treadle_status objective_create(const train_problem *problem, int first, int width, const weight_map *map,
                                placement *place, objective *f);
void objective_release(objective *f);

static inline const sweep_vectors *objective_vectors(const objective *f) { return &f->sweeps.pattern.vector; }
static inline column_setting *objective_setting(objective *f, int column) { return &f->sweeps.pattern.setting[column]; }
static inline number_type objective_precision(const objective *f) { return objective_vectors(f)->step.type; }
static inline bool objective_is_tied(const objective *f) { return f->sweeps.pattern.classes.count > 0; }
static inline bool objective_is_softened(const objective *f) { return f->problem->smoothness == LOSS_KINKED; }
static inline double objective_merit(const evaluation *at) { return at->penalty + at->soft_loss; }

/* Replaces the vectors of working precision. Evaluate again before the next step. */
treadle_status objective_set_precision(objective *f, number_type type);

/* A product of any kind but PRODUCT_NORMAL, on all the columns of these fits. */
treadle_status objective_multiply(objective *f, product_kind kind, const column_set *columns, vectors in, vectors out);

/* Sets the product to the loss's Hessian times the direction. */
treadle_status objective_bend(objective *f, const column_set *columns);

/* Sets the scores to Xw. */
treadle_status objective_score(objective *f, const column_set *columns);

/* From the scores, sets each column's slopes, curvatures, gradient and evaluation. */
treadle_status objective_evaluate(objective *f, const column_set *columns);

static inline sweep_sums *objective_slot(const objective *f, sums_slot slot) {
  return slot == SUMS_NONE ? NULL : f->sums + (ptrdiff_t)slot * MOST_WIDTH;
}

/* A sweep of this objective, to which the caller may add factors. */
static inline sweep objective_sweep(const objective *f, sweep_kind kind, const column_set *columns, sums_slot slot) {
  return sweeper_job(&f->sweeps, kind, columns, objective_slot(f, slot));
}

static inline treadle_status objective_run(const objective *f, const sweep *job) {
  return sweeper_run(&f->sweeps, job);
}

/* Makes and runs a sweep that has one factor for all. */
treadle_status objective_apply(const objective *f, sweep_kind kind, const column_set *columns, double factor,
                               sums_slot slot);

/* Waits for a slot's sums, and copies them to the host. */
treadle_status objective_read(const objective *f, sums_slot slot, sweep_sums sums[MOST_WIDTH]);

#endif
