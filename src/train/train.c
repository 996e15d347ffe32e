/* Runs a fit: prepares the matrix on the chosen device, solves the columns a block at a time, and reports. */
#include "backend/gpu.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"
#include "train/bundle/bundle.h"
#include "train/newton/newton.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  train_problem problem;
  placement place;
  int solved; /* fits that are finished */
  treadle_train_report report;
} training;

/* After a failure the block's fits are as they were, like its weights in the model, so it can be tried again. */
static treadle_status solve_block(training *job, const weight_map *map, int count) {
  const train_problem *problem = &job->problem;
  column_fit *fits = problem->fits + job->solved, before[MOST_WIDTH];
  memcpy(before, fits, (size_t)count * sizeof *fits);
  treadle_status status = problem->options.method == TREADLE_METHOD_NEWTON
                              ? newton_solve(problem, job->solved, count, map, &job->place)
                              : bundle_solve(problem, job->solved, map, &job->place);
  if (status != TREADLE_OK) memcpy(fits, before, (size_t)count * sizeof *fits);
  return status;
}

/* Newton's blocks are as wide as memory allows. A bundle's planes want all the memory for one fit. */
static treadle_status solve_blocks(training *job, weight_map *map) {
  const train_problem *problem = &job->problem;
  TRY(matrix_source_columns(map->x, &map->source_column));
  int widest = problem->options.method == TREADLE_METHOD_NEWTON ? MOST_WIDTH : 1;
  while (job->solved < problem->fit_count && !placement_must_move(&job->place, map->x)) {
    int count = (int)least(widest, problem->fit_count - job->solved);
    treadle_status status = solve_block(job, map, count);
    if (count > 1 && (status == TREADLE_ERROR_MEMORY || status == TREADLE_ERROR_DEVICE_MEMORY))
      widest = count / 2;
    else
      TRY(status);
    while (job->solved < problem->fit_count && problem->fits[job->solved].state != FIT_RUNNING) job->solved++;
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
  if (job->problem.own && device != &job->place.cpu.base)
    TRY(gpu_load_own_loss(device->context, job->problem.own, job->problem.options.method == TREADLE_METHOD_NEWTON));
  treadle_status status = matrix_prepare(device, job->problem.data, job->problem.options.bias, &x);
  double prepared = clock_seconds();
  job->report.prepare_seconds += prepared - started;
  TRY(status);

  weight_map map = {job->problem.model, x, NULL};
  job->problem.started = prepared - job->report.solve_seconds;
  status = solve_blocks(job, &map);
  job->report.solve_seconds += clock_seconds() - prepared;
  free(map.source_column);
  matrix_discard(x);
  return status;
}

static void certify(treadle_context *context, training *job) {
  treadle_train_report *report = &job->report;
  double absolute_gap = 0;
  fit_state worst = FIT_CONVERGED;
  for (int c = 0; c < job->problem.fit_count; c++) {
    const column_fit *fit = &job->problem.fits[c];
    report->objective += fit->objective;
    absolute_gap += fit->excess;
    report->iterations = greatest(report->iterations, fit->iterations);
    if (fit->state != FIT_CONVERGED) worst = fit->state;
  }
  report->gap = absolute_gap == 0 ? 0 : absolute_gap / fabs(report->objective);
  report->lower_bound = report->objective - absolute_gap;
  report->cost = job->problem.options.cost;
  report->method = job->problem.options.method;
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
  while (job->solved < job->problem.fit_count) {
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
