/* What the stages of one quasi-Monte Carlo integration share. */
#ifndef TREADLE_INTEGRATE_QMC_RUN_H
#define TREADLE_INTEGRATE_QMC_RUN_H

#include "backend/sequence.h"
#include "integrate/job.h"
#include "integrate/qmc/warp.h"

typedef struct {
  job *work;
  domain *over;
  finding *found;
  int dimensions;
  uint64_t random;
  bool has_stopped; /* by a limit or by a fault of the integrand: the verdict is set, and no stage goes on */
} qmc_run;

typedef struct {
  double x[TREADLE_MOST_DIMENSIONS];
} box_point;

static inline double run_range(const qmc_run *run, int axis) { return run->over->upper[axis] - run->over->lower[axis]; }

static inline double run_resolution(const qmc_run *run, int axis) {
  return axis_resolution(run->over->lower[axis], run->over->upper[axis]);
}

/* The nearest place that may be sampled. */
static inline double run_inside(const qmc_run *run, int axis, double place) {
  double margin = run_resolution(run, axis);
  return fmin(fmax(place, run->over->lower[axis] + margin), run->over->upper[axis] - margin);
}

static inline double run_volume(const qmc_run *run) {
  double volume = 1;
  for (int v = 0; v < run->dimensions; v++) volume *= run_range(run, v);
  return volume;
}

uint64_t run_random_bits(qmc_run *run);
double run_random_fraction(qmc_run *run);

/* Whether the run goes on and can afford so many evaluations. If not, it has stopped. */
bool run_can_afford(qmc_run *run, int64_t evaluations);

/* Stops the run, unless it has stopped already. `place` may be NULL. */
void run_stop(qmc_run *run, treadle_verdict verdict, const char *cause, const box_point *place);

/* Values at `count` points that are `base` but for their places along one axis. They are those of `part`, or if that is
 * NULL the integrand's, which alone count as evaluations. If the run stops, they are 0. */
treadle_status run_evaluate_line(qmc_run *run, formula_evaluator *part, const box_point *base, int axis,
                                 const double *places, int count, double *values);

static inline treadle_status run_evaluate(qmc_run *run, const box_point *at, double *value) {
  return run_evaluate_line(run, NULL, at, 0, at->x, 1, value);
}

/* Over the points within `steps` of the resolution from `centre`. Not for a callback. */
interval run_bound_near(const qmc_run *run, const box_point *centre, double steps);

#endif
