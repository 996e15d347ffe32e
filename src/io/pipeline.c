#include "io/pipeline.h"

#include "base/error.h"
#include "base/memory.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WAIT_NANOSECONDS = 100000000, NANOSECONDS = 1000000000 }; /* a cancellation still feels immediate */

/* The lock guards all that changes, and is let go while a stage runs. */
typedef struct {
  treadle_context *context;
  const pipeline_stages *stages;
  int slots;
  pthread_mutex_t lock;
  pthread_cond_t caller_wanted, helper_wanted;
  int64_t claimed, committed;
  bool *finished; /* by slot */
  bool claiming;
  bool closed; /* no more tasks will be claimed */
  treadle_status status;
} pipeline;

void *pipeline_allocate(int count, size_t state_bytes) {
  void *states = allocate(count, state_bytes);
  return states ? memset(states, 0, (size_t)count * state_bytes) : NULL;
}

/* One helper is enough: it wakes the next when it has claimed, or when it leaves. */
static void announce_change(pipeline *line) {
  pthread_cond_signal(&line->caller_wanted);
  pthread_cond_signal(&line->helper_wanted);
}

static bool claim(pipeline *line, const pipeline_task *task) {
  line->claiming = true;
  pthread_mutex_unlock(&line->lock);
  bool exists = line->stages->claim(line->stages->job, task);
  pthread_mutex_lock(&line->lock);
  line->claiming = false;
  if (exists) line->claimed++;
  if (!exists) line->closed = true;
  announce_change(line);
  return exists;
}

static void work_on_next(pipeline *line, int worker) {
  const pipeline_task task = {line->claimed, worker, (int)(line->claimed % line->slots)};
  if (!claim(line, &task)) return;
  pthread_mutex_unlock(&line->lock);
  line->stages->work(line->stages->job, &task);
  pthread_mutex_lock(&line->lock);
  line->finished[task.slot] = true;
  pthread_cond_signal(&line->caller_wanted);
}

static void commit_next(pipeline *line) {
  int64_t number = line->committed;
  int slot = (int)(number % line->slots);
  pthread_mutex_unlock(&line->lock);
  treadle_status status = line->stages->commit(line->stages->job, number, slot);
  pthread_mutex_lock(&line->lock);
  line->finished[slot] = false;
  line->committed++;
  line->status = status;
  announce_change(line);
}

static bool can_claim(const pipeline *line) {
  return !line->closed && !line->claiming && line->claimed - line->committed < line->slots;
}

static void wait_for_helpers(pipeline *line) {
  struct timespec until;
  clock_gettime(CLOCK_REALTIME, &until);
  until.tv_sec += (until.tv_nsec + WAIT_NANOSECONDS) / NANOSECONDS;
  until.tv_nsec = (until.tv_nsec + WAIT_NANOSECONDS) % NANOSECONDS;
  if (pthread_cond_timedwait(&line->caller_wanted, &line->lock, &until) == 0 || !line->stages->abandoned) return;
  pthread_mutex_unlock(&line->lock);
  treadle_status status = report_progress(line->context, "read", -1);
  pthread_mutex_lock(&line->lock);
  line->status = status;
}

static void run_caller(pipeline *line) {
  while (line->status == TREADLE_OK && !(line->closed && line->committed == line->claimed)) {
    if (line->finished[line->committed % line->slots])
      commit_next(line);
    else if (can_claim(line))
      work_on_next(line, 0);
    else
      wait_for_helpers(line);
  }
  if (line->status != TREADLE_OK && line->stages->abandoned) *line->stages->abandoned = true;
  line->closed = true;
  announce_change(line);
}

static void run_helper(pipeline *line, int worker) {
  while (!line->closed) {
    if (can_claim(line))
      work_on_next(line, worker);
    else
      pthread_cond_wait(&line->helper_wanted, &line->lock);
  }
  announce_change(line);
}

treadle_status pipeline_run(treadle_context *context, int threads, const pipeline_stages *stages) {
  pipeline line = {.context = context,
                   .stages = stages,
                   .slots = pipeline_slots(threads),
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .caller_wanted = PTHREAD_COND_INITIALIZER,
                   .helper_wanted = PTHREAD_COND_INITIALIZER};
  line.finished = allocate_zeroed(line.slots, sizeof *line.finished);
  if (!line.finished) return OUT_OF_MEMORY(context);
#pragma omp parallel num_threads(threads)
  {
    int worker = omp_get_thread_num();
    pthread_mutex_lock(&line.lock);
    if (worker == 0) run_caller(&line);
    if (worker != 0) run_helper(&line, worker);
    pthread_mutex_unlock(&line.lock);
  }
  free(line.finished);
  return line.status;
}
