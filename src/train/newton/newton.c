#include "train/newton/newton.h"

#include "base/error.h"

enum { MOST_IDLE_STEPS = 4 }; /* in double; in float, the first is reason enough to change precision */

#define LEAST_FALL 1e-13        /* a smaller relative fall in the objective may be rounding */
#define LEAST_GRADIENT_FALL 0.8 /* below that, a step counts if it cuts the least squared gradient to this share */

static column_set running_columns(const objective *f) {
  column_set running = {0};
  for (int c = 0; c < f->width; c++)
    if (f->fit[c].state == FIT_RUNNING) column_set_add(&running, c);
  return running;
}

static fit_state judge(const column_fit *fit) { return fit_judge(fit, fit->idle_steps >= MOST_IDLE_STEPS); }

/* Evaluates columns where they stand. */
static treadle_status take_stock(objective *f, column_set columns) {
  if (columns.count == 0) return TREADLE_OK;
  TRY(objective_evaluate(f, &columns));
  for (int k = 0; k < columns.count; k++) {
    column_fit *fit = &f->fit[columns.member[k]];
    if (fit->iterations == 0) fit->first_excess = fit->least_excess = fit->excess;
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
    bool gained = fit->objective < before[k] - LEAST_FALL * fabs(before[k]) ||
                  fit->excess < LEAST_GRADIENT_FALL * fit->least_excess;
    fit->least_excess = fmin(fit->least_excess, fit->excess);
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

static void trace(const objective *f, const column_set *columns) {
  for (int k = 0; k < columns->count; k++) problem_trace(f->problem, &f->fit[columns->member[k]], 0);
}

/* Of the whole job, by the slowest of these columns. */
static double fraction_done(const objective *f, const column_set *running) {
  double slowest = 1;
  for (int k = 0; k < running->count; k++) slowest = fmin(slowest, fit_fraction_done(&f->fit[running->member[k]]));
  return ((double)(f->fit - f->problem->fits) + slowest * f->width) / f->problem->fit_count;
}

static treadle_status minimise(objective *f) {
  column_set begun = running_columns(f);
  TRY(take_stock(f, begun));
  trace(f, &begun);
  for (;;) {
    column_set running = running_columns(f);
    if (running.count == 0 || placement_must_move(f->place, f->x)) return TREADLE_OK;
    f->progress = fraction_done(f, &running);

    bool stalling = false;
    TRY(conjugate_gradient(f, &running, &stalling));
    TRY(line_search(f, &running));
    TRY(review_step(f, &running, &stalling));
    TRY(confirm_endings(f, &running));
    trace(f, &running);
    if (stalling && objective_precision(f) == FLOAT32) {
      TRY(objective_set_precision(f, FLOAT64));
      TRY(take_stock(f, running_columns(f)));
    }
  }
}

static bool has_begun(const objective *f) {
  for (int c = 0; c < f->width; c++)
    if (f->fit[c].iterations > 0) return true;
  return false;
}

static treadle_status minimise_and_store(objective *f, const weight_map *map, int first) {
  if (has_begun(f)) {
    column_set all = column_set_first(f->width);
    TRY(weights_load(map, first, f->width, f->vector.weight));
    TRY(objective_score(f, &all));
  }
  TRY(minimise(f));
  return weights_store(map, first, f->width, f->vector.weight);
}

treadle_status newton_solve(const train_problem *problem, int first, int count, const weight_map *map,
                            placement *place) {
  objective f;
  treadle_status status = objective_create(problem, first, count, map->x, place, &f);
  if (status == TREADLE_OK) status = minimise_and_store(&f, map, first);
  objective_release(&f);
  return status;
}
