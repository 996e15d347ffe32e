/* One integral in progress: its goal, its limits, and the device that it runs on. */
#ifndef TREADLE_INTEGRATE_JOB_H
#define TREADLE_INTEGRATE_JOB_H

#include "backend/integration.h"
#include "base/error.h"

typedef struct {
  treadle_context *context;
  treadle_integrate_options options; /* with the defaults filled in */
  int threads;
  const integration_table *table;
  bool on_gpu, may_hand_over;
  int64_t evaluations;
  double cpu_seconds; /* estimated from the work done so far */
  double started;     /* by the clock, for the time limit alone */
} job;

/* What a method found. */
typedef struct {
  double value, error;
  double mass; /* the integral of |f|, roughly */
  treadle_verdict verdict;
  bool statistical;
  const char *cause; /* a constant phrase, such as "the integrand is NaN"; NULL if the verdict says it all */
  bool has_place;    /* if so, the report goes on " at x = ..." */
  double place[TREADLE_MOST_DIMENSIONS]; /* in the user's variables */
} finding;

/* An integrand and the box that it is integrated over. Each lower end is below its upper end, and all are finite. */
typedef struct {
  integrand f;
  double lower[TREADLE_MOST_DIMENSIONS], upper[TREADLE_MOST_DIMENSIONS];
} domain;

/* `options` have their defaults filled in. No device is touched until there is work for it. */
job job_start(treadle_context *context, const treadle_integrate_options *options);

/* For another integral, on the device that the last one ended on. */
void job_restart(job *work);

void job_name_device(const job *work, char *name, size_t room);

/* The error allowed to an integral of this value. */
double job_tolerance(const job *work, double value);

/* Whether `evaluations` more are within the limits. If not, sets the verdict to the limit that was met. */
bool job_can_afford(const job *work, int64_t evaluations, treadle_verdict *verdict);

/* What one thread of a CPU takes for so many evaluations, estimated from the formula and never from a clock. */
double job_cost_seconds(const integrand *f, double evaluations);

/* Moves the job to the GPU, unless `auto` finds that it cannot be used. */
treadle_status job_move_to_gpu(job *work);

/* Says that so many evaluations are sure to come, which may move the job to the GPU. */
treadle_status job_expect(job *work, const integrand *f, double evaluations);
treadle_status job_expect_seconds(job *work, double cpu_seconds);

/* Counts the evaluations of the next operation, chooses its device and prepares the integrand. */
treadle_status job_begin_step(job *work, integrand *f, int64_t evaluations);

/* After an operation gave `status`: whether to repeat it, on the CPU. If so, the user is told. */
bool job_falls_back(job *work, treadle_status status);

static inline const integration_table *job_table(const job *work, const integrand *f) {
  return f->is_passing ? &cpu_integration : work->table;
}

/* Runs an operation of integration_table, and returns from the calling function if it fails. */
#define JOB_RUN(work, operation, f, evaluations, task)                                                                 \
  do {                                                                                                                 \
    treadle_status ran = job_begin_step(work, f, evaluations);                                                         \
    if (ran != TREADLE_OK) return ran;                                                                                 \
    do ran = job_table(work, f)->operation((work)->context, (work)->threads, f, task);                                 \
    while (job_falls_back(work, ran));                                                                                 \
    if (ran != TREADLE_OK) return ran;                                                                                 \
  } while (0)

/* Sets the cause, and the place from a point of the integrand's box, which may be NULL. */
void finding_blame(finding *found, treadle_verdict verdict, const char *cause, const integrand *f, const double *point);

#endif
