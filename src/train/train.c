/* Runs a fit: prepares the matrix on the chosen device, solves the columns a block at a time, and reports. */
#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"
#include "train/newton.h"
#include "train/weights.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  train_problem problem;
  placement place;
  int solved; /* columns of the model that are finished */
  treadle_train_report report;
} training;

static bool has_begun(const objective *f) {
  for (int c = 0; c < f->width; c++)
    if (f->fit[c].iterations > 0) return true;
  return false;
}

static treadle_status minimise_and_store(const weight_map *map, int first, objective *f) {
  double columns = map->model->columns;
  if (has_begun(f)) TRY(weights_load(map, first, f));
  TRY(newton_minimise(f, first / columns, (first + f->width) / columns));
  return weights_store(map, first, f);
}

/* After a failure the block's fits are as they were, like its weights in the model, so it can be tried again. */
static treadle_status solve_block(training *job, matrix *x, const weight_map *map, int width) {
  column_fit *fits = job->problem.fits + job->solved, before[MOST_WIDTH];
  memcpy(before, fits, (size_t)width * sizeof *fits);
  objective f;
  treadle_status status = objective_create(&job->problem, job->solved, width, x, &job->place, &f);
  if (status == TREADLE_OK) status = minimise_and_store(map, job->solved, &f);
  objective_release(&f);
  if (status != TREADLE_OK) memcpy(fits, before, (size_t)width * sizeof *fits);
  return status;
}

/* Blocks are as wide as memory allows. */
static treadle_status solve_blocks(training *job, matrix *x, weight_map *map) {
  TRY(matrix_source_columns(x, &map->source_column));
  int columns = map->model->columns, widest = MOST_WIDTH;
  while (job->solved < columns && job->place.chosen == x->owner) {
    int width = (int)least(widest, columns - job->solved);
    treadle_status status = solve_block(job, x, map, width);
    if (width > 1 && (status == TREADLE_ERROR_MEMORY || status == TREADLE_ERROR_DEVICE_MEMORY))
      widest = width / 2;
    else
      TRY(status);
    while (job->solved < columns && job->problem.fits[job->solved].state != FIT_RUNNING) job->solved++;
  }
  return TREADLE_OK;
}

/* Works on the chosen device until all is solved or another is chosen. */
static treadle_status solve_on_device(training *job) {
  backend *device = job->place.chosen;
  snprintf(job->report.device, sizeof job->report.device, "%s", device->name);
  TRY(report_progress(device->context, "prepare", -1));
  matrix *x = NULL;
  double started = clock_seconds();
  treadle_status status = matrix_prepare(device, job->problem.data, job->problem.options.bias, &x);
  double prepared = clock_seconds();
  job->report.prepare_seconds += prepared - started;
  TRY(status);

  weight_map map = {job->problem.model, NULL};
  status = solve_blocks(job, x, &map);
  job->report.solve_seconds += clock_seconds() - prepared;
  free(map.source_column);
  matrix_discard(x);
  return status;
}

static void certify(treadle_context *context, training *job) {
  treadle_train_report *report = &job->report;
  double absolute_gap = 0;
  fit_state worst = FIT_CONVERGED;
  for (int c = 0; c < job->problem.model->columns; c++) {
    const column_fit *fit = &job->problem.fits[c];
    report->objective += fit->objective;
    absolute_gap += fit->gradient_squared / 2;
    report->iterations = greatest(report->iterations, fit->iterations);
    if (fit->state != FIT_CONVERGED) worst = fit->state;
  }
  report->gap = absolute_gap == 0 ? 0 : absolute_gap / report->objective;
  report->products = job->place.products;
  report->converged = worst == FIT_CONVERGED;
  if (report->converged) return;
  notify(context, TREADLE_WARNING,
         "training did not converge: %s, at a gap of %.3g. The best model found is kept; scaling the data, a smaller "
         "cost (-c) or a looser tolerance may help",
         worst == FIT_STALLED ? "it reached the limits of double precision" : "it reached the iteration limit",
         report->gap);
}

static treadle_status run(treadle_context *context, const treadle_dataset *dataset,
                          const treadle_train_options *options, training *job) {
  double started = clock_seconds();
  TRY(problem_create(context, dataset, options, &job->problem));
  TRY(placement_choose(context, &job->problem, &job->place));
  job->report.prepare_seconds = clock_seconds() - started;
  while (job->solved < job->problem.model->columns) {
    treadle_status status = solve_on_device(job);
    if (!placement_fall_back(&job->place, status)) TRY(status);
  }
  certify(context, job);
  return TREADLE_OK;
}

treadle_status treadle_train(treadle_context *context, const treadle_dataset *dataset,
                             const treadle_train_options *options, treadle_model **model,
                             treadle_train_report *report) {
  training job = {.report = TREADLE_TRAIN_REPORT_INIT};
  treadle_status status = run(context, dataset, options, &job);
  *model = NULL;
  if (status == TREADLE_OK) {
    *model = job.problem.model;
    job.problem.model = NULL;
    copy_versioned(report, &job.report);
  }
  train_problem_release(&job.problem);
  return status;
}
