/* Fits that descend side by side: only the calling thread reports, and a cancelled job ends. */
#include "files.h"
#include "treadle/treadle.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

typedef struct {
  pthread_t caller;
  int reports_left;
} watcher;

static bool watch(void *user, const char *stage, double fraction) {
  watcher *state = user;
  CHECK(pthread_equal(pthread_self(), state->caller));
  CHECK(fraction <= 1);
  CHECK(state->reports_left > 0);
  return strcmp(stage, "solve") != 0 || --state->reports_left > 0;
}

/* Five classes, with a column so large that descent goes on for many reports. */
static void write_hopeless_data(void) {
  FILE *file = fopen("data", "we");
  CHECK(file);
  for (int i = 0; i < 50000; i++) fprintf(file, "%d 1:%de9 %d:1\n", i % 5, 1 + i % 7, 2 + i % 11);
  CHECK_EQUAL(fclose(file), 0);
}

static void cancelling_stops_every_thread(void) {
  treadle_context *context = cpu_context(3);
  treadle_dataset *dataset = NULL;
  treadle_model *model = NULL;
  write_hopeless_data();
  CHECK_STATUS(context, treadle_dataset_read(context, "data", &dataset), TREADLE_OK);

  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.method = TREADLE_METHOD_DESCENT;
  options.most_iterations = INT64_MAX;
  watcher state = {pthread_self(), 5};
  treadle_context_on_progress(context, watch, &state);
  CHECK_STATUS(context, treadle_train(context, dataset, &options, &model, NULL), TREADLE_CANCELLED);
  CHECK(!model);
  treadle_dataset_destroy(dataset);
  treadle_context_destroy(context);
}

int main(void) {
  enter_scratch_folder();
  RUN(cancelling_stops_every_thread);
}
