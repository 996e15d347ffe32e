/* Trains one model: poses its fits, has them solved, and reports. */
#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"
#include "train/settings.h"
#include "train/trainer.h"

#include <stdio.h>

typedef struct {
  train_problem problem;
  trainer trainer;
  treadle_train_report report;
} training;

static void warn_of_stop(treadle_context *context, fit_state state, double gap) {
  const char *limit = state == FIT_STALLED       ? "the limits of double precision"
                      : state == FIT_OUT_OF_TIME ? "the time limit (--max-seconds)"
                                                 : "the iteration limit";
  char distance[32] = "with no known gap";
  if (isfinite(gap)) snprintf(distance, sizeof distance, "at a gap of %.3g", gap);
  notify(context, TREADLE_WARNING, "training did not converge: it reached %s, %s. The best model found is kept; %s",
         limit, distance,
         state == FIT_OUT_OF_TIME ? "--start can go on from it"
                                  : "scaling the data (--scale), a smaller cost (-c) or a looser tolerance may help");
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
  report->products = job->trainer.place.products;
  report->prepare_seconds = job->trainer.prepare_seconds;
  report->solve_seconds = job->trainer.solve_seconds;
  snprintf(report->device, sizeof report->device, "%s", job->trainer.device);
  report->converged = worst == FIT_CONVERGED;
  if (!report->converged) warn_of_stop(context, worst, report->gap);
}

static treadle_status run(treadle_context *context, const treadle_dataset *dataset,
                          const treadle_train_options *options, training *job) {
  double started = clock_seconds();
  TRY(problem_create(context, dataset, options, &job->problem));
  job->trainer.prepare_seconds = clock_seconds() - started;
  TRY(trainer_open(context, &job->problem, 1, &job->trainer));
  TRY(trainer_solve(&job->trainer, &job->problem));
  certify(context, job);
  problem_finish_model(&job->problem, job->problem.model);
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
  trainer_release(&job.trainer);
  train_problem_release(&job.problem);
  return status;
}
