/* The objective w'w / 2 + sum of losses, for a block of columns on one back end. */
#ifndef TREADLE_TRAIN_OBJECTIVE_H
#define TREADLE_TRAIN_OBJECTIVE_H

#include "linalg/matrix.h"
#include "linalg/vectors.h"
#include "train/placement.h"

/* Where sweeps leave their sums. CG alternates between the first two, as each step needs the last one's. */
typedef enum { SUMS_EVEN, SUMS_ODD, SUMS_OTHER, SUMS_NONE } sums_slot;

typedef struct {
  const train_problem *problem;
  matrix *x;
  placement *place;
  int width;
  column_fit *fit; /* `width` of the problem's */
  sweep_vectors vector;
  sweep_sums *sums; /* MOST_WIDTH for each slot, in the back end's memory */
  void *exact_memory, *working_memory;
  double progress; /* of the whole job, for the callback */
} objective;

/* Columns `first` onward of the problem, with weights of zero. After a failure too, release it. */
treadle_status objective_create(const train_problem *problem, int first, int width, matrix *x, placement *place,
                                objective *f);
void objective_release(objective *f);

static inline number_type objective_precision(const objective *f) { return f->vector.step.type; }

/* Replaces the vectors of working precision. Evaluate again before the next step. */
treadle_status objective_set_precision(objective *f, number_type type);

/* Sets the scores to Xw. */
treadle_status objective_score(objective *f, const column_set *columns);

/* From the scores, sets each column's slopes, curvatures and gradient, and its fit's objective. */
treadle_status objective_evaluate(objective *f, const column_set *columns);

/* A sweep of this objective, to which the caller may add factors. */
sweep objective_sweep(const objective *f, sweep_kind kind, const column_set *columns, sums_slot slot);
treadle_status objective_run(const objective *f, const sweep *job);

/* Waits for a slot's sums, and copies them to the host. */
treadle_status objective_read(const objective *f, sums_slot slot, sweep_sums sums[MOST_WIDTH]);

static inline sweep_sums *objective_slot(const objective *f, sums_slot slot) {
  return slot == SUMS_NONE ? NULL : f->sums + (ptrdiff_t)slot * MOST_WIDTH;
}

#endif
