#include "train/descent/run.h"

#include "base/error.h"

#define ROUNDED_GAP 1e-6    /* below this, the rounding of values to floats may be what holds a fit back */
#define LEAST_PROGRESS 0.02 /* a fit counts as this far on at least, since a dual method's objective falls late */

enum {
  /* The passes that a whole fit may take before another method is likely to be faster. On the sparse data that descent
   * is given, Newton's method finds only the logistic loss under an L2 penalty easy. */
  PATIENCE = 2000,
  LOGISTIC_PATIENCE = 50,
  MOST_IDLE_ITERATIONS = 4,
  REPORT_WORK = 1 << 20 /* entries between reports of progress */
};

descent_run descent_begin(descent_job *job, column_fit *fit, int threads, bool is_caller) {
  return (descent_run){.job = job,
                       .problem = job->problem,
                       .lines = &job->x->lines,
                       .fit = fit,
                       .threads = threads,
                       .is_caller = is_caller,
                       .is_exact = job->problem->options.precision == TREADLE_PRECISION_DOUBLE};
}

/* Fisher and Yates's shuffle, from the high bits of Knuth's 64-bit congruential generator. */
void descent_shuffle(descent_run *run, int32_t *order, int64_t count) {
  for (int64_t i = 1; i < count; i++) {
    run->random = run->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    uint64_t other = (run->random >> 32) * (uint64_t)(i + 1) >> 32;
    int32_t moved = order[i];
    order[i] = order[other];
    order[other] = moved;
  }
}

void descent_report(descent_job *job, double fraction) {
  if (!job->is_cancelled &&
      report_progress(job->context, "solve", (job->fits_done + fraction) / job->fits) != TREADLE_OK)
    job->is_cancelled = true;
}

static void report(descent_run *run) {
  run->reported_work = run->work;
  if (run->is_caller) descent_report(run->job, fit_fraction_done(run->fit));
}

bool descent_may_sweep(descent_run *run) {
  if (run->work - run->reported_work >= REPORT_WORK) report(run);
  return !run->job->is_cancelled && !fit_is_late(run->fit);
}

static double *weights_of_feature(const descent_run *run, int64_t feature) {
  const train_problem *problem = run->problem;
  return problem->model->weights + feature * problem->model->columns + (run->fit - problem->fits) * problem->fit_width;
}

static double *model_row(const descent_run *run, int64_t column) {
  return weights_of_feature(run, run->job->x->base.source_column[column]);
}

double descent_load_bias(const descent_run *run) {
  return *weights_of_feature(run, run->problem->data->columns) * run->problem->options.bias;
}

void descent_store_bias(const descent_run *run, double bias) {
  *weights_of_feature(run, run->problem->data->columns) = bias / run->problem->options.bias;
}

void descent_load(const descent_run *run, double *weight) {
  int width = run->problem->fit_width;
  for (int64_t j = 0; j < run->job->x->base.columns; j++)
    for (int c = 0; c < width; c++) weight[j * width + c] = model_row(run, j)[c];
}

void descent_store(const descent_run *run, const double *weight) {
  int width = run->problem->fit_width;
#pragma omp parallel for num_threads(run->threads)
  for (int64_t j = 0; j < run->job->x->base.columns; j++)
    for (int c = 0; c < width; c++) model_row(run, j)[c] = weight[j * width + c];
}

/* Whether, at its pace so far, the fit would outlast its patience. */
static bool is_slow(const descent_run *run) {
  bool is_easy = run->problem->smoothness == LOSS_SMOOTH && run->problem->penalty.l1 == 0;
  double done = fmax(LEAST_PROGRESS, fit_fraction_done(run->fit));
  return descent_passes(run) > fmin(run->job->most_passes, done * (is_easy ? LOGISTIC_PATIENCE : PATIENCE));
}

static void adopt(column_fit *fit, certificate found) {
  fit->objective = found.loss + found.penalty;
  fit->loss = found.loss;
  fit->subgradient = found.subgradient;
}

/* The next method measures its progress afresh. */
static void hand_over(column_fit *fit) {
  fit->state = FIT_RUNNING;
  fit->first_excess = 0;
  fit->idle_steps = 0;
}

static void judge(descent_run *run) {
  column_fit *fit = run->fit;
  fit->state = fit_judge(fit, fit->idle_steps >= MOST_IDLE_ITERATIONS);
  problem_trace(run->problem, fit, 0);
  report(run);
  bool is_stuck = fit->state == FIT_STALLED || (fit->state == FIT_RUNNING && fit->iterations > 0 && is_slow(run));
  run->gives_up = is_stuck && run->problem->options.method != TREADLE_METHOD_DESCENT;
  if (run->gives_up) hand_over(fit);
}

void descent_review_start(descent_run *run, certificate found) {
  column_fit *fit = run->fit;
  adopt(fit, found);
  run->bound = found.bound;
  fit->excess = fit->least_excess = fmax(0, fit->objective - run->bound);
  fit->first_excess = fit->is_warm ? fmax(fit->excess, fit->objective) : fit->excess;
  fit->idle_steps = 0;
  judge(run);
}

void descent_review(descent_run *run, certificate found, bool are_kept) {
  column_fit *fit = run->fit;
  double objective = found.loss + found.penalty, rounding = OBJECTIVE_ROUNDING * fabs(fit->objective);
  bool gained = objective < fit->objective - rounding || found.bound > run->bound + rounding;
  if (are_kept) adopt(fit, found);
  run->bound = fmax(run->bound, found.bound);
  fit->excess = fit->least_excess = fmax(0, fit->objective - run->bound);
  fit->idle_steps = gained ? 0 : fit->idle_steps + 1;
  fit->iterations++;
  run->is_exact |= !gained || fit->excess < ROUNDED_GAP * fit->objective;
  judge(run);
}
