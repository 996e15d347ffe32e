/* Trains one model: poses its fits, has them solved, and reports. */
#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/ranks.h"
#include "base/text.h"
#include "train/settings.h"
#include "train/training.h"

#include <stdio.h>

fit_total fits_total(const column_fit *fits, int count) {
  fit_total total = {.state = FIT_CONVERGED};
  for (const column_fit *fit = fits; fit < fits + count; fit++) {
    total.objective += fit->objective;
    total.excess += fit->excess;
    total.iterations = greatest(total.iterations, fit->iterations);
    if (fit->state != FIT_CONVERGED) total.state = fit->state;
  }
  total.gap = total.excess == 0 ? 0 : total.excess / fabs(total.objective);
  return total;
}

const char *fit_limit_name(fit_state state) {
  return state == FIT_STALLED       ? "the limits of double precision"
         : state == FIT_OUT_OF_TIME ? "the time limit (--max-seconds)"
                                    : "the iteration limit";
}

static void warn_of_stop(treadle_context *context, fit_state state, double gap) {
  char distance[32] = "with no known gap";
  if (isfinite(gap)) print_text(distance, sizeof distance, "at a gap of %.3g", gap);
  notify(context, TREADLE_WARNING, "training did not converge: it reached %s, %s. The best model found is kept; %s",
         fit_limit_name(state), distance,
         state == FIT_OUT_OF_TIME ? "--start can go on from it"
                                  : "scaling the data (--scale), a smaller cost (-c) or a looser tolerance may help");
}

static treadle_train_report certify(treadle_context *context, const training *job) {
  fit_total total = fits_total(job->problem.fits, job->problem.fit_count);
  treadle_train_report report = {.size = sizeof report,
                                 .objective = total.objective,
                                 .gap = total.gap,
                                 .converged = total.state == FIT_CONVERGED,
                                 .iterations = total.iterations,
                                 .products = job->trainer.place.products,
                                 .prepare_seconds = job->trainer.prepare_seconds,
                                 .solve_seconds = job->trainer.solve_seconds,
                                 .lower_bound = total.objective - total.excess,
                                 .cost = job->problem.options.cost,
                                 .method = job->trainer.method,
                                 .wait_seconds = job->trainer.wait_seconds,
                                 .streamed_entries = job->trainer.x ? job->trainer.x->streamed_entries : 0};
  snprintf(report.device, sizeof report.device, "%s", job->trainer.device);
  if (!report.converged) warn_of_stop(context, total.state, report.gap);
  return report;
}

treadle_status training_begin(treadle_context *context, const treadle_dataset *dataset,
                              const treadle_train_options *options, training *job) {
  double started = clock_seconds();
  TRY(problem_create(context, dataset, options, &job->problem));
  TRY(checkpoint_open(context, &job->problem, &job->checkpoint));
  job->trainer.prepare_seconds = clock_seconds() - started;
  return TREADLE_OK;
}

treadle_status training_complete(treadle_context *context, training *job, treadle_model **model,
                                 treadle_train_report *report) {
  TRY(checkpoint_close(&job->problem, trainer_solve(&job->trainer, &job->problem)));
  treadle_train_report whole = certify(context, job);
  copy_versioned(report, &whole);
  problem_finish_model(&job->problem, job->problem.model);
  job->problem.model->used = job->problem.used;
  job->problem.used = (feature_numbering){0};
  *model = job->problem.model;
  job->problem.model = NULL;
  return TREADLE_OK;
}

void training_release(training *job) {
  trainer_release(&job->trainer);
  train_problem_release(&job->problem);
}

treadle_status training_settle(treadle_context *context, treadle_status status, treadle_model **model) {
  status = ranks_settle(context, status);
  if (status == TREADLE_OK || !model) return status;
  treadle_model_destroy(*model);
  *model = NULL;
  return status;
}

treadle_status treadle_train(treadle_context *context, const treadle_dataset *dataset,
                             const treadle_train_options *options, treadle_model **model,
                             treadle_train_report *report) {
  training job = {0};
  *model = NULL;
  treadle_status status = training_begin(context, dataset, options, &job);
  if (status == TREADLE_OK) status = trainer_open(context, &job.problem, 1, &job.trainer);
  if (status == TREADLE_OK) status = training_complete(context, &job, model, report);
  training_release(&job);
  return training_settle(context, status, model);
}
