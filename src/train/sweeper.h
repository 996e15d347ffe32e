/* Runs sweeps for a block of fits. It holds what they share on the back end: labels, row weights, folds and classes. */
#ifndef TREADLE_TRAIN_SWEEPER_H
#define TREADLE_TRAIN_SWEEPER_H

#include "train/problem.h"
#include "train/weights.h"

typedef struct {
  matrix *x;
  int span;      /* columns of weights in one fit. If they are several, the block is that one fit */
  int64_t bias;  /* the place of a free bias among the matrix's columns; otherwise -1 */
  sweep pattern; /* to which a solver adds its own vectors */
  void *memory[2];
} sweeper;

/* For `count` of the problem's fits from `first`. After a failure too, release it. */
treadle_status sweeper_create(const train_problem *problem, int first, int count, const weight_map *map, sweeper *s);
void sweeper_release(sweeper *s);

/* A sweep to which the caller may add factors. A kind with a loss becomes its like for tied classes, if they are. */
sweep sweeper_job(const sweeper *s, sweep_kind kind, const column_set *columns, sweep_sums *sums);

static inline treadle_status sweeper_run(const sweeper *s, const sweep *job) {
  return job->columns.count ? s->x->owner->table->run_sweep(s->x->owner, job) : TREADLE_OK;
}

#endif
