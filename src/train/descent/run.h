/* What the dual and the primal method share: one fit's view of the job, its count of work, and its verdicts.
 * An iteration of either is some sweeps and then a certificate. */
#ifndef TREADLE_TRAIN_DESCENT_RUN_H
#define TREADLE_TRAIN_DESCENT_RUN_H

#include "backend/cpu/line.h"
#include "train/problem.h"

#include <stdatomic.h>

#define OBJECTIVE_ROUNDING 1e-14 /* a smaller relative change may be rounding */

/* Shared by the threads. */
typedef struct {
  const train_problem *problem;
  const cpu_matrix *x;
  treadle_context *context;
  double most_passes;   /* of a fit, before a faster device should have it */
  int fits;             /* that were running */
  atomic_int fits_done; /* of those */
  atomic_bool is_cancelled, lacks_memory;
} descent_job;

typedef struct {
  descent_job *job;
  const train_problem *problem;
  const sparse_lines *lines;
  column_fit *fit;
  int threads;                 /* for certificates, whose bits do not depend on it */
  bool is_caller;              /* it is on the thread that called the library */
  bool is_exact;               /* dual sweeps take the values as read, and not the nearest floats */
  bool gives_up;               /* another method is to finish the fit */
  double bound;                /* the best so far */
  int64_t work, reported_work; /* in entries */
  uint64_t random;
} descent_run;

/* Tells the caller of the fits that are done and a `fraction` of another, and asks whether to cancel. */
void descent_report(descent_job *job, double fraction);

descent_run descent_begin(descent_job *job, column_fit *fit, int threads, bool is_caller);

enum { VISIT_ENTRIES = 8 }; /* that cost as much as coming to a line */

static inline int64_t line_work(sparse_line line) { return line_entries(line) + VISIT_ENTRIES; }

static inline int64_t pass_work(const sparse_lines *lines) {
  return lines->start[lines->count] + VISIT_ENTRIES * greatest(1, lines->count);
}

/* The work so far, in passes over all the data. */
static inline double descent_passes(const descent_run *run) {
  return (double)run->work / (double)pass_work(run->lines);
}

/* Nesterov's share of a sweep's move to carry on by, after a streak of sweeps that gained. */
static inline double momentum_after(int64_t streak) { return (double)streak / (double)(streak + 3); }

void descent_shuffle(descent_run *run, int32_t *order, int64_t count);

/* Asked between sweeps. False once the job is cancelled or the time is up. */
bool descent_may_sweep(descent_run *run);

/* Copy the fit's weights from and to the model. Those of one column of the matrix lie together. */
void descent_load(const descent_run *run, double *weight);
void descent_store(const descent_run *run, const double *weight);

/* Likewise a free bias, as its part of a score. */
double descent_load_bias(const descent_run *run);
void descent_store_bias(const descent_run *run, double bias);

typedef struct {
  double loss, penalty;
  double bound;       /* on the optimum */
  double subgradient; /* as in column_fit */
} certificate;

/* The first certificate of a fit, and each later one, which ends an iteration. Unless its weights `are_kept`, only its
 * bound counts. */
void descent_review_start(descent_run *run, certificate found);
void descent_review(descent_run *run, certificate found, bool are_kept);

static inline bool descent_goes_on(const descent_run *run) {
  return run->fit->state == FIT_RUNNING && !run->gives_up && !run->job->is_cancelled;
}

/* Each returns false if memory runs out. */
bool dual_descend(descent_run *run);
bool primal_descend(descent_run *run);

#endif
