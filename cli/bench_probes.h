/* What `treadle bench` measures, and how far it grows each job to measure it. */
#ifndef TREADLE_CLI_BENCH_PROBES_H
#define TREADLE_CLI_BENCH_PROBES_H

#include "treadle/treadle.h"

#include <math.h>

/* One run at one size. */
typedef struct {
  double size;        /* as it turned out */
  double rate;        /* a second */
  double job_seconds; /* of the whole job that the size stands for */
  bool is_right;
} trial;

/* Makes an input of about this size, times the work on the context's device, and checks the answer. */
typedef treadle_status trial_runner(treadle_context *context, int64_t size, trial *result);

trial_runner try_memory, try_upload, try_download, try_products, try_training, try_heat, try_integration;

enum { PRODUCTS_A_JOB = 1000 };

typedef struct {
  const char *key, *title;
  const char *unit; /* of the rate */
  const char *job;  /* what its size counts; NULL for a bandwidth, which is no job */
  bool needs_card;
  int64_t least_size, most_size;
  trial_runner *run;
} probe;

enum { PROBES = 7 };
extern const probe probes[PROBES];

typedef struct {
  bool exists;
  double first_seconds; /* of the smallest job, which is nearly all fixed cost, such as loading kernels */
  trial largest;
} measure;

/* A wrong answer ends the process. If the card cannot do this job, a note says why and there is no measure. */
measure take_measure(treadle_context *context, const char *device, const probe *what);

/* What a process spends on starting the context's device, on a first operation, and on ending; NaN if that fails.
 * It is timed in children, so call it before this process has touched CUDA. */
double measure_start(treadle_context *context);

/* The size at which the card's gain on each unit has repaid its fixed costs; infinity if it gains nothing. */
static inline double paying_size(const measure *cpu, const measure *card, double start_seconds) {
  double gain = cpu->largest.job_seconds / cpu->largest.size - card->largest.job_seconds / card->largest.size;
  return gain > 0 ? (start_seconds + card->first_seconds) / gain : INFINITY;
}

/* Calls `step` until that has taken long enough, waiting for the device, and gives the best time of one call. */
typedef treadle_status timed_step(treadle_context *context, void *data);
treadle_status time_step(treadle_context *context, timed_step *step, void *data, double *seconds);

#endif
