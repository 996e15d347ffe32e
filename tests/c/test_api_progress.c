/* The progress callback: what it is told, and cancelling at each of its calls in turn. */
#include "files.h"
#include "whole_job.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { READ, PREPARE, SOLVE, WRITE, PREDICT, STAGES };
static const char *const stage_names[STAGES] = {"read", "prepare", "solve", "write", "predict"};

typedef struct {
  pthread_t caller;
  int cancel_at; /* the call to refuse, from 1; 0 for none */
  int calls, last_stage;
  bool seen[STAGES];
} watcher;

static bool watch(void *user, const char *name, double fraction) {
  watcher *state = user;
  CHECK(pthread_equal(pthread_self(), state->caller));
  CHECK(fraction <= 1);
  CHECK(state->cancel_at == 0 || state->calls < state->cancel_at);
  int stage = state->last_stage;
  while (stage < STAGES && strcmp(name, stage_names[stage]) != 0) stage++;
  CHECK(stage < STAGES); /* a known stage, and never an earlier one */
  state->last_stage = stage;
  state->seen[stage] = true;
  return ++state->calls != state->cancel_at;
}

static watcher run_watched(treadle_context *context, int cancel_at) {
  watcher state = {.caller = pthread_self(), .cancel_at = cancel_at};
  remove("model");
  remove("output");
  treadle_context_on_progress(context, watch, &state);
  CHECK_STATUS(context, whole_job_run(context, NULL), cancel_at ? TREADLE_CANCELLED : TREADLE_OK);
  treadle_context_on_progress(context, NULL, NULL);
  return state;
}

static void every_stage_reports(void) {
  treadle_context *context = whole_job_context();
  watcher state = run_watched(context, 0);
  for (int stage = 0; stage < STAGES; stage++) CHECK(state.seen[stage]);
  CHECK_EQUAL(count_files(), 3);
  treadle_context_destroy(context);
}

static void cancelling_anywhere_leaves_no_partial_file(void) {
  treadle_context *context = whole_job_context();
  int calls = run_watched(context, 0).calls;
  for (int call = 1; call <= calls; call++) {
    bool model_is_written = run_watched(context, call).last_stage == PREDICT;
    CHECK_EQUAL(count_files(), model_is_written ? 2 : 1);
  }
  CHECK_EQUAL(run_watched(context, 0).calls, calls); /* and the context is none the worse */
  treadle_context_destroy(context);
}

int main(void) {
  whole_job_set_up();
  RUN(every_stage_reports);
  RUN(cancelling_anywhere_leaves_no_partial_file);
}
