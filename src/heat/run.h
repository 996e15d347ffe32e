/* A case being solved on one mesh. */
#ifndef TREADLE_HEAT_RUN_H
#define TREADLE_HEAT_RUN_H

#include "backend/stepping.h"
#include "heat/implicit.h"
#include "heat/plan.h"
#include "io/checkpoint.h"

/* Start from {.setup = ...}, and release it after a failure too. */
typedef struct {
  heat_setup setup;
  body b;
  field temperatures;
  heat_plan plan;
  heat_progress progress;
  implicit_outcome outcome;

  bool on_gpu;
  const stepping_table *stepping;
  stepper *explicit_steps;
  implicit_solver *solver;
  double saved_at; /* by the clock: when the last checkpoint was written, or the run began */
} heat_run;

/* Makes the body and the temperatures, plans, and opens the device. These four are in open.c. */
treadle_status heat_run_open(heat_run *run);
void heat_run_close_device(heat_run *run);
treadle_status heat_run_save(heat_run *run, const char *path);
void heat_run_release(heat_run *run);

/* Brings the temperatures up to date: all of them if `cells` is NULL. This and the next two are in advance.c. */
treadle_status heat_run_fetch(heat_run *run, const int64_t *cells, int64_t count);

/* Lands on that time exactly, unless the outcome gets a failure. */
treadle_status heat_run_advance(heat_run *run, double until);

/* After a cancellation: keeps a checkpoint, and gives TREADLE_CANCELLED unless that fails. */
treadle_status heat_run_rescue(heat_run *run);
/* Where that would save it now; NULL for nowhere. */
const char *heat_run_rescue_path(const heat_run *run);

/* Runs to the end, writing snapshots and the history on the way. In outputs.c, as is the next. */
treadle_status heat_run_solve(heat_run *run, double *write_seconds);
treadle_status heat_run_write(heat_run *run);

/* Sets a temperature for each of the case's probes, from the field as it stands. */
treadle_status heat_run_probe(const heat_run *run, double *temperatures);

/* From a run on a coarser mesh; NaN, with a warning, if there can be none. In estimate.c. */
treadle_status heat_estimate_error(const heat_run *fine, const double *probes, double *probe_errors,
                                   double *field_error);

#endif
