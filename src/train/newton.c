#include "train/newton.h"

#include "base/error.h"

enum {
  MOST_ITERATIONS = 1000, /* as in LIBLINEAR */
  MOST_IDLE_STEPS = 4     /* in double; in float, the first is reason enough to change precision */
};

#define LEAST_FALL 1e-13        /* a smaller relative fall in the objective may be rounding */
#define LEAST_GRADIENT_FALL 0.8 /* below that, a step counts if it cuts the least squared gradient to this share */

static column_set running_columns(const objective *f) {
  column_set running = {0};
  for (int c = 0; c < f->width; c++)
    if (f->fit[c].state == FIT_RUNNING) column_set_add(&running, c);
  return running;
}

static fit_state judge(const column_fit *fit) {
  if (!isfinite(fit->objective) || !isfinite(fit->gradient_squared)) return FIT_STALLED;
  bool stalled = fit->idle_steps >= MOST_IDLE_STEPS, must_stop = stalled || fit->iterations >= MOST_ITERATIONS;
  if (fit->gradient_squared <= (must_stop ? fit_gradient_goal(fit) : fit_gradient_aim(fit))) return FIT_CONVERGED;
  return stalled ? FIT_STALLED : must_stop ? FIT_OUT_OF_ITERATIONS : FIT_RUNNING;
}

/* Evaluates columns where they stand. */
static treadle_status take_stock(objective *f, column_set columns) {
  if (columns.count == 0) return TREADLE_OK;
  TRY(objective_evaluate(f, &columns));
  for (int k = 0; k < columns.count; k++) {
    column_fit *fit = &f->fit[columns.member[k]];
    if (fit->iterations == 0) fit->first_gradient_squared = fit->least_gradient_squared = fit->gradient_squared;
    fit->state = judge(fit);
  }
  return TREADLE_OK;
}

/* Evaluates the columns that have just stepped. `idle` tells if any that goes on gained nothing. */
static treadle_status review_step(objective *f, const column_set *columns, bool *idle) {
  double before[MOST_WIDTH] = {0};
  for (int k = 0; k < columns->count; k++) before[k] = f->fit[columns->member[k]].objective;
  TRY(objective_evaluate(f, columns));
  for (int k = 0; k < columns->count; k++) {
    column_fit *fit = &f->fit[columns->member[k]];
    bool gained = fit->objective < before[k] * (1 - LEAST_FALL) ||
                  fit->gradient_squared < LEAST_GRADIENT_FALL * fit->least_gradient_squared;
    fit->least_gradient_squared = fmin(fit->least_gradient_squared, fit->gradient_squared);
    fit->idle_steps = gained ? 0 : fit->idle_steps + 1;
    fit->iterations++;
    fit->state = judge(fit);
    *idle |= !gained && fit->state == FIT_RUNNING;
  }
  return TREADLE_OK;
}

/* A certificate must be that of the weights themselves, so no column ends on blended scores. */
static treadle_status confirm_endings(objective *f, const column_set *stepped) {
  column_set doubtful = {0};
  for (int k = 0; k < stepped->count; k++) {
    column_fit *fit = &f->fit[stepped->member[k]];
    if (fit->state != FIT_RUNNING && fit->scores_blended) column_set_add(&doubtful, stepped->member[k]);
  }
  TRY(objective_score(f, &doubtful));
  return take_stock(f, doubtful);
}

/* How far the slowest column's gradient has fallen toward its goal, on a logarithmic scale. */
static double fraction_done(const objective *f, const column_set *running) {
  double slowest = 1;
  for (int k = 0; k < running->count; k++) {
    const column_fit *fit = &f->fit[running->member[k]];
    double first = fit->first_gradient_squared;
    slowest = fmin(slowest, log(first / fit->least_gradient_squared) / log(first / fit_gradient_aim(fit)));
  }
  return fmax(0, slowest);
}

treadle_status newton_minimise(objective *f, double progress_from, double progress_to) {
  TRY(take_stock(f, running_columns(f)));
  for (;;) {
    column_set running = running_columns(f);
    if (running.count == 0 || objective_must_move(f)) return TREADLE_OK;
    f->progress = progress_from + (progress_to - progress_from) * fraction_done(f, &running);

    bool stalling = false;
    TRY(conjugate_gradient(f, &running, &stalling));
    TRY(line_search(f, &running));
    TRY(review_step(f, &running, &stalling));
    TRY(confirm_endings(f, &running));
    if (stalling && objective_precision(f) == FLOAT32) {
      TRY(objective_set_precision(f, FLOAT64));
      TRY(take_stock(f, running_columns(f)));
    }
  }
}
