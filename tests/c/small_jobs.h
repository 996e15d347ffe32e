/* A small job of each kind that the library does, for tests that run them all under some hardship. */
#ifndef TREADLE_TESTS_SMALL_JOBS_H
#define TREADLE_TESTS_SMALL_JOBS_H

#include "base/digest.h"
#include "treadle/treadle.h"

enum { MOST_SMALL_JOBS = 128, MOST_JOB_OUTPUTS = 8 };

typedef struct small_job small_job;
struct small_job {
  const char *name; /* NULL at the end of a list */
  /* Releases all that it takes, and sums its results up in `figure`. */
  treadle_status (*run)(treadle_context *context, const small_job *job, double *figure);
  const void *details;                   /* for `run` */
  const char *outputs[MOST_JOB_OUTPUTS]; /* the files that it writes, which no other job does */
  double tolerance;                      /* relative, of the figure of a run that made do with less memory */
};

/* Each writes or builds its jobs' inputs, and returns the list. */
const small_job *file_jobs(void);
const small_job *archive_jobs(void); /* of the files of file_jobs() */
const small_job *training_jobs(void);
const small_job *algebra_jobs(void);
const small_job *integration_jobs(void);
const small_job *heat_jobs(void);

/* Runs a job whose details are the path of a data file. */
treadle_status read_data_job(treadle_context *context, const small_job *job, double *figure);

/* Enters a scratch folder, and returns all those lists as one. */
const small_job *small_jobs_set_up(int *count);

typedef struct {
  double figure;
  digest outputs[MOST_JOB_OUTPUTS];
} job_result;

/* Runs a job that must succeed. */
job_result small_job_result(treadle_context *context, const small_job *job);
void check_job_repeats(treadle_context *context, const small_job *job, const job_result *expected);

digest digest_of_file(const char *path);

/* A sum in which each number's place matters. */
double figure_of(const double *numbers, int64_t count);

#endif
