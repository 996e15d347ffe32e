/* Takes a run forward in time. Steps of a given length keep to one lattice of times, and a step that a stop falls in is
 * taken in two parts, so that stops change the result as little as they can. */
#include "heat/run.h"

#include "base/clock.h"

#include <float.h>

/* A time within this share of a step from the lattice is on it. */
#define ON_LATTICE 1e-7
/* A run this short is not worth keeping unasked. */
#define RESCUE_SECONDS 2

treadle_status heat_run_fetch(heat_run *run, const int64_t *cells, int64_t count) {
  return run->solver ? implicit_fetch(run->solver, cells, count)
                     : run->stepping->fetch(run->explicit_steps, cells, count);
}

static treadle_status take_controlled_step(heat_run *run, double until) {
  heat_progress *progress = &run->progress;
  implicit_clock clock = {progress->time, progress->next_dt, progress->dt, progress->scale, progress->steps};
  TRY(implicit_step(run->solver, until, run->plan.tolerance, &clock, &progress->ledger, &run->outcome));
  progress->time = clock.time;
  progress->next_dt = clock.next_dt;
  progress->dt = clock.last_dt;
  progress->scale = clock.scale;
  progress->steps = clock.steps;
  return TREADLE_OK;
}

/* Implicit ones come one at a time. */
static treadle_status take_steps(heat_run *run, const step_run *steps) {
  heat_progress *progress = &run->progress;
  if (!run->solver) return run->stepping->advance(run->explicit_steps, steps, &progress->ledger);
  implicit_clock clock = {step_time(steps, steps->first), steps->dt, steps->dt, progress->scale, progress->steps};
  TRY(implicit_step(run->solver, clock.time + steps->dt, 0, &clock, &progress->ledger, &run->outcome));
  progress->scale = clock.scale;
  return TREADLE_OK;
}

static treadle_status take_turn(heat_run *run, double until) {
  heat_progress *progress = &run->progress;
  step_run steps = {progress->origin, progress->dt, progress->steps_from_origin, 0};
  double slack = ON_LATTICE * steps.dt + 4 * DBL_EPSILON * until, next = step_time(&steps, steps.first + 1);
  int64_t whole = (int64_t)floor((until + slack - steps.origin) / steps.dt) - steps.first;
  bool is_on_lattice = progress->time - step_time(&steps, steps.first) <= slack;
  if (is_on_lattice && whole > 0) {
    steps.count = run->solver ? 1 : least(whole, heat_steps_a_turn(&run->b, run->on_gpu, run->setup.context->threads));
    TRY(take_steps(run, &steps));
    next = step_time(&steps, steps.first + steps.count);
  } else {
    steps.count = whole > 0;
    next = fmin(next, until);
    if (next - progress->time > slack) TRY(take_steps(run, &(step_run){progress->time, next - progress->time, 0, 1}));
  }
  progress->steps += steps.count;
  progress->steps_from_origin += steps.count;
  progress->time = until - next <= slack ? until : next;
  return TREADLE_OK;
}

const char *heat_run_rescue_path(const heat_run *run) {
  const treadle_heat_case *problem = run->setup.problem;
  if (problem->steady) return NULL;
  if (problem->checkpoint) return problem->checkpoint;
  return clock_seconds() - run->saved_at > RESCUE_SECONDS ? problem->rescue : NULL;
}

/* The callback has cancelled, and would cancel the writing too. */
treadle_status heat_run_rescue(heat_run *run) {
  treadle_context *context = run->setup.context;
  const char *path = heat_run_rescue_path(run);
  if (!path) return TREADLE_CANCELLED;
  treadle_progress_callback *callback = context->on_progress;
  context->on_progress = NULL;
  treadle_status status = heat_run_save(run, path);
  context->on_progress = callback;
  TRY(status);
  notify(context, TREADLE_NOTE, "stopped at %.9g s; restart from the checkpoint %s", run->progress.time, path);
  return FAIL(context, TREADLE_CANCELLED, "cancelled");
}

treadle_status heat_run_advance(heat_run *run, double until) {
  const treadle_heat_case *problem = run->setup.problem;
  while (run->progress.time < until && !run->outcome.failure) {
    TRY(run->plan.tolerance > 0 ? take_controlled_step(run, until) : take_turn(run, until));
    TRY(report_progress(run->setup.context, "solve", run->progress.time / run->plan.end));
    if (problem->checkpoint_every > 0 && clock_seconds() - run->saved_at >= problem->checkpoint_every)
      TRY(heat_run_save(run, problem->checkpoint));
  }
  return TREADLE_OK;
}
