/* Which problems descent takes, and how their fits are shared among threads. */
#include "train/descent/descent.h"

#include "base/error.h"
#include "base/threads.h"
#include "train/descent/conjugate.h"
#include "train/descent/run.h"

#include <omp.h>
#include <time.h>

/* Where more rows than columns hold this share of entries, the rows are so alike that Newton steps are faster. */
#define CROWDED_SHARE 0.05

enum {
  DESCENT_GRAIN = 1 << 16, /* entries that pay for waking a thread */
  LOGISTIC_THREADS = 4,    /* that Newton's method needs for a fit to catch up on the logistic loss, */
  HINGE_THREADS = 8        /* and on a squared hinge, unless the data are wide */
};

static bool is_primal(const train_problem *problem) { return descent_layout(problem) == LAYOUT_BY_COLUMNS; }

/* What descent cannot take in a problem; NULL if there is nothing. */
static const char *obstacle(const train_problem *problem) {
  treadle_loss loss = problem->options.loss;
  if (!loss_has_worth(loss) && loss != TREADLE_LOSS_MULTICLASS_HINGE) return "";
  if (problem->penalty.frees_bias && is_primal(problem)) return " with a free bias (-R) and an L1 penalty";
  if (problem->penalty.frees_bias && (loss_ties_classes(loss) || loss == TREADLE_LOSS_NOVELTY))
    return " with a free bias (-R)";
  return is_primal(problem) && problem->smoothness == LOSS_KINKED ? " with an L1 penalty (--l1-ratio)" : NULL;
}

treadle_status descent_check(treadle_context *context, const train_problem *problem) {
  if (context->device == DEVICE_GPU)
    return FAIL(context, TREADLE_ERROR_ARGUMENT,
                "coordinate descent runs only on the CPU: use --device cpu or --solver auto");
  if (!obstacle(problem)) return TREADLE_OK;
  return FAIL(context, TREADLE_ERROR_ARGUMENT, "coordinate descent does not take the %s loss%s: use --solver auto",
              treadle_loss_name(problem->options.loss), obstacle(problem));
}

static bool is_crowded(const treadle_dataset *data) {
  return data->rows > data->columns &&
         (double)data->entries >= CROWDED_SHARE * (double)data->rows * (double)data->columns;
}

/* The dual method has no gradient for LIBLINEAR's rule, and gains nothing from a starting model. */
bool descent_suits(const train_problem *problem, double fits, int threads) {
  if (problem->options.checkpoint) return false;
  if (obstacle(problem) || (is_crowded(problem->data) && !loss_ties_classes(problem->options.loss))) return false;
  if (is_primal(problem)) return fits <= problem->fit_count; /* along a path, Newton's shared products win */
  if (isfinite(problem->fresh_fit.gradient_fall) || problem->options.start) return false;
  bool is_wide = problem->data->columns > WIDE_RATIO * problem->data->rows;
  if (problem->smoothness == LOSS_KINKED || (problem->smoothness == LOSS_PIECEWISE && is_wide)) return true;
  int catching_up = problem->smoothness == LOSS_SMOOTH ? LOGISTIC_THREADS : HINGE_THREADS;
  return threads_for(threads, problem->data->entries, DESCENT_GRAIN) <= catching_up * fits;
}

/* Returns its passes over the data. */
static int64_t descend(descent_job *job, column_fit *fit, int threads, bool is_caller) {
  if (fit->state != FIT_RUNNING || job->is_cancelled || job->lacks_memory) return 0;
  descent_run run = descent_begin(job, fit, threads, is_caller);
  if (!(is_primal(job->problem) ? primal_descend(&run) : dual_descend(&run))) job->lacks_memory = true;
  fit->is_warm |= fit->iterations > 0;
  job->fits_done++;
  return (int64_t)ceil(descent_passes(&run));
}

/* Only the calling thread may ask whether to cancel, so it keeps asking while the others finish. */
static void watch(descent_job *job) {
  enum { NAP_NANOSECONDS = 200000, NAPS_A_REPORT = 100 };
  for (int naps = 1; job->fits_done < job->fits && !job->is_cancelled && !job->lacks_memory; naps++) {
    nanosleep(&(struct timespec){0, NAP_NANOSECONDS}, NULL);
    if (naps % NAPS_A_REPORT == 0) descent_report(job, 0);
  }
}

static int64_t descend_side_by_side(descent_job *job, int threads) {
  int64_t passes = 0;
#pragma omp parallel num_threads(threads) reduction(+ : passes)
  {
    bool is_caller = omp_get_thread_num() == 0;
#pragma omp for schedule(dynamic) nowait
    for (int k = 0; k < job->problem->fit_count; k++) passes += descend(job, &job->problem->fits[k], 1, is_caller);
    if (is_caller) watch(job);
  }
  return passes;
}

static int64_t descend_in_turn(descent_job *job, int threads) {
  int64_t passes = 0;
  for (int k = 0; k < job->problem->fit_count; k++) passes += descend(job, &job->problem->fits[k], threads, true);
  return passes;
}

/* The trace function may be called only from the calling thread. */
treadle_status descent_solve(const train_problem *problem, const matrix *x, double most_passes, int64_t *products) {
  treadle_context *context = x->owner->context;
  descent_job job = {.problem = problem, .x = (const cpu_matrix *)x, .context = context, .most_passes = most_passes};
  for (int k = 0; k < problem->fit_count; k++) job.fits += problem->fits[k].state == FIT_RUNNING;
  int team = problem->options.trace ? 1 : (int)least(context->threads, job.fits);
  *products += team > 1 ? descend_side_by_side(&job, team)
                        : descend_in_turn(&job, threads_for(context->threads, job.x->source.entries, DESCENT_GRAIN));
  return job.lacks_memory ? OUT_OF_MEMORY(context) : job.is_cancelled ? TREADLE_CANCELLED : TREADLE_OK;
}
