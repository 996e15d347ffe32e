#include "fault_turns.h"

#include "base/clock.h"
#include "base/context.h"
#include "files.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 2, PATIENCE_SECONDS = 120, MOST_KEPT_BLOCKS = 64, MOST_DESCRIPTORS = 256 };

static const char OLD_TEXT[] = "what was here before";

/* Shared with the parent, which goes on from the next job if one crashes. */
typedef struct {
  int job, faulty_jobs;
  int64_t turn, turns;
  char doing[128];
} tally;

typedef struct {
  const fault_plan *plan;
  const small_job *job;
  job_result expected;
  digest old;
  int files, descriptors;
  tally *progress;
} trial;

static uintptr_t offset_in_program(const void *address) {
  Dl_info found;
  return dladdr(address, &found) ? (uintptr_t)address - (uintptr_t)found.dli_fbase - 1 : 0;
}

static int count_descriptors(void) {
  int count = 0;
  for (int descriptor = 0; descriptor < MOST_DESCRIPTORS; descriptor++) count += fcntl(descriptor, F_GETFD) >= 0;
  return count;
}

static treadle_context *open_context(const fault_plan *plan) {
  treadle_context *context = cpu_context(THREADS);
  CHECK_OK(context, treadle_context_set_device(context, plan->device));
  return context;
}

/* These three say what is wrong, or return NULL. */
static const char *judge_failure(fault_kind kind, treadle_status status, const char *message) {
  bool names_memory = strstr(message, "memory") || strstr(message, "thread");
  if (kind == FAULT_HOST) return status == TREADLE_ERROR_MEMORY && names_memory ? NULL : "the wrong error";
  if (kind == FAULT_CARD) return status == TREADLE_ERROR_DEVICE_MEMORY && names_memory ? NULL : "the wrong error";
  return status == TREADLE_ERROR_FILE && strstr(message, "cannot write: No space") ? NULL : "the wrong error";
}

static const char *judge_files(const trial *t, treadle_status status) {
  for (int i = 0; i < MOST_JOB_OUTPUTS && t->job->outputs[i]; i++) {
    digest found = digest_of_file(t->job->outputs[i]);
    bool is_old = memcmp(&found, &t->old, sizeof found) == 0;
    if (is_old && status == TREADLE_OK) return "an output is not written";
    if (!is_old && memcmp(&found, &t->expected.outputs[i], sizeof found) != 0) return "an output is damaged";
  }
  return !t->job->outputs[0] || count_files() == t->files ? NULL : "a stray file";
}

static const char *judge_figure(const trial *t, double figure, bool was_struck) {
  double tolerance = was_struck ? fmax(t->plan->tolerance, t->job->tolerance) * fabs(t->expected.figure) : 0;
  return fabs(figure - t->expected.figure) <= tolerance ? NULL : "the wrong result";
}

/* The last turn is the one in which nothing failed, which shows that the context still works. */
static bool take_turns(const trial *t, treadle_context *context, const fault_series *series) {
  int kept_blocks = 0;
  for (int64_t turn = 0;; turn++) {
    for (int i = 0; i < MOST_JOB_OUTPUTS && t->job->outputs[i]; i++) write_text(t->job->outputs[i], OLD_TEXT);
    t->progress->turn = turn;
    t->progress->turns++;
    context->message[0] = '\0';
    double figure = NAN;
    int blocks = faults_held_blocks(NULL);
    faults_arm(series->kind, turn, series->lasts);
    treadle_status status = t->job->run(context, t->job, &figure);
    const void *victim = faults_disarm();
    const char *fault = status == TREADLE_OK ? judge_figure(t, figure, victim)
                        : victim             ? judge_failure(series->kind, status, context->message)
                                             : "an error without a cause";
    if (!fault) fault = judge_files(t, status);
    if (fault)
      printf("FAULTY %s, turn %" PRId64 " at 0x%" PRIxPTR ": %s (status %d, \"%s\", %.17g for %.17g)\n",
             t->progress->doing, turn, offset_in_program(victim), fault, (int)status, context->message, figure,
             t->expected.figure);
    if (fault || !victim) return !fault;
    /* What the context keeps is not asked for again, which brings the later calls forward. */
    int kept = faults_held_blocks(NULL) - blocks;
    if (kept > 0 && (kept_blocks += kept) <= MOST_KEPT_BLOCKS) turn = kept > turn ? -1 : turn - kept;
  }
}

static bool run_series(const trial *t, const fault_series *series) {
  snprintf(t->progress->doing, sizeof t->progress->doing, "%s, %s", t->job->name, series->name);
  int blocks = faults_held_blocks(NULL);
  treadle_context *context = open_context(t->plan);
  bool is_sound = take_turns(t, context, series);
  treadle_context_destroy(context);
  const void *taker = NULL;
  int leaked = faults_held_blocks(&taker) - blocks, opened = count_descriptors() - t->descriptors;
  if (leaked)
    printf("FAULTY %s: %d blocks leak, the last from 0x%" PRIxPTR "\n", t->progress->doing, leaked,
           offset_in_program(taker));
  if (opened) printf("FAULTY %s: %d files stay open\n", t->progress->doing, opened);
  return is_sound && !leaked && !opened;
}

static bool run_job(const fault_plan *plan, const small_job *job, tally *progress) {
  snprintf(progress->doing, sizeof progress->doing, "%s, with no fault", job->name);
  progress->turn = progress->turns = 0;
  double started = clock_seconds();
  treadle_context *context = open_context(plan);
  trial t = {plan, job, small_job_result(context, job), digest_of_file(write_text("old", OLD_TEXT)), 0, 0, progress};
  treadle_context_destroy(context);
  t.files = count_files();
  t.descriptors = count_descriptors();
  bool is_sound = true;
  for (const fault_series *series = plan->series; series->name; series++) is_sound &= run_series(&t, series);
  printf("%s: %" PRId64 " turns in %.2f s\n", job->name, progress->turns, clock_seconds() - started);
  return is_sound;
}

static bool is_wanted(const fault_plan *plan, const char *chosen, const char *name) {
  for (const char *const *other = plan->left_out; other && *other; other++)
    if (strcmp(*other, name) == 0) return false;
  return !chosen || strstr(name, chosen);
}

static _Noreturn void run_jobs(const fault_plan *plan, const char *chosen, tally *progress) {
  int count = 0;
  const small_job *jobs = small_jobs_set_up(&count);
  for (; progress->job < count; progress->job++) {
    alarm(PATIENCE_SECONDS);
    if (is_wanted(plan, chosen, jobs[progress->job].name))
      progress->faulty_jobs += !run_job(plan, &jobs[progress->job], progress);
  }
  progress->doing[0] = '\0';
  exit(EXIT_SUCCESS);
}

int fail_each_call_in_turn(const fault_plan *plan, const char *chosen) {
  tally *progress = mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  CHECK(progress != MAP_FAILED && setvbuf(stdout, NULL, _IOLBF, 0) == 0);
  for (;; progress->job++) {
    int outcome = 0;
    progress->doing[0] = '\0';
    pid_t worker = fork();
    if (worker == 0) run_jobs(plan, chosen, progress);
    CHECK(worker > 0 && waitpid(worker, &outcome, 0) == worker);
    if (!progress->doing[0]) return outcome || progress->faulty_jobs ? EXIT_FAILURE : EXIT_SUCCESS;
    printf("FAULTY %s, turn %" PRId64 ": it ended with the wait status 0x%x\n", progress->doing, progress->turn,
           (unsigned)outcome);
    progress->faulty_jobs++;
  }
}
