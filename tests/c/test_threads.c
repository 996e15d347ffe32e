/* Threads with a context each work at once, and get the bits that each would alone. */
#include "files.h"
#include "small_jobs.h"

#include <pthread.h>

enum { THREADS_A_CONTEXT = 2 };

static const small_job *jobs;
static int job_count;
static job_result alone[MOST_SMALL_JOBS];
static pthread_barrier_t start_of_job;

/* Each job is `lead` places ahead of the other thread's. */
static void *run_every_job(void *lead) {
  treadle_context *context = cpu_context(THREADS_A_CONTEXT);
  for (int turn = 0; turn < job_count; turn++) {
    int i = (turn + *(int *)lead) % job_count;
    pthread_barrier_wait(&start_of_job);
    check_job_repeats(context, &jobs[i], &alone[i]);
  }
  treadle_context_destroy(context);
  return NULL;
}

static void run_two_threads(int lead) {
  pthread_t other = 0;
  CHECK(pthread_barrier_init(&start_of_job, NULL, 2) == 0 && pthread_create(&other, NULL, run_every_job, &lead) == 0);
  run_every_job(&(int){0});
  CHECK(pthread_join(other, NULL) == 0 && pthread_barrier_destroy(&start_of_job) == 0);
}

/* They then share its data set, and replace the same files. */
static void both_run_the_same_job(void) { run_two_threads(0); }
static void each_runs_another_job(void) { run_two_threads(job_count / 2); }

int main(void) {
  jobs = small_jobs_set_up(&job_count);
  treadle_context *context = cpu_context(THREADS_A_CONTEXT);
  for (int i = 0; i < job_count; i++) alone[i] = small_job_result(context, &jobs[i]);
  treadle_context_destroy(context);
  RUN(both_run_the_same_job);
  RUN(each_runs_another_job);
}
