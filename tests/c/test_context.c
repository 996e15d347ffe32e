/* The context: its settings and messages, and that contexts are independent. */
#include "check.h"
#include "whole_job.h"

#include <omp.h>
#include <pthread.h>
#include <string.h>

static void version_is_the_headers(void) { CHECK(strcmp(treadle_version(), TREADLE_VERSION) == 0); }

static void device_names_are_checked(void) {
  const char *good[] = {"auto", "cpu", "gpu", "gpu:0", "gpu:15", NULL};
  const char *bad[] = {"", "GPU", "cuda", "cpu:0", "gpu:", "gpu:-1", "gpu:1x", "gpu:99999999999", NULL};
  treadle_context *context = whole_job_context();
  for (const char **name = good; *name; name++) CHECK_OK(context, treadle_context_set_device(context, *name));
  for (const char **name = bad; *name; name++) {
    CHECK_STATUS(context, treadle_context_set_device(context, *name), TREADLE_ERROR_ARGUMENT);
    CHECK_CONTAINS(treadle_context_message(context), *name);
  }
  treadle_context_destroy(context);
}

static void a_refused_thread_count_changes_nothing(void) {
  treadle_context *context = NULL;
  CHECK_OK(NULL, treadle_context_create(&context));
  int by_default = treadle_context_threads(context);
  CHECK(by_default >= 1 && by_default <= omp_get_num_procs());
  CHECK_OK(context, treadle_context_set_threads(context, 37));
  CHECK_STATUS(context, treadle_context_set_threads(context, -1), TREADLE_ERROR_ARGUMENT);
  CHECK_STATUS(context, treadle_context_set_threads(context, 1 << 30), TREADLE_ERROR_ARGUMENT);
  CHECK_EQUAL(treadle_context_threads(context), 37);
  CHECK_OK(context, treadle_context_set_threads(context, 0));
  CHECK_EQUAL(treadle_context_threads(context), by_default);
  treadle_context_destroy(context);
}

static void each_context_has_its_own_message(void) {
  treadle_context *failed = whole_job_context(), *other = whole_job_context();
  treadle_dataset *dataset = NULL;
  CHECK_STATUS(failed, treadle_dataset_read(failed, "absent", &dataset), TREADLE_ERROR_FILE);
  CHECK_CONTAINS(treadle_context_message(failed), "absent");
  CHECK_EQUAL(strlen(treadle_context_message(other)), 0);
  treadle_context_destroy(failed);
  treadle_context_destroy(other);
}

static void the_callers_openmp_settings_are_untouched(void) {
  int before = omp_get_max_threads();
  treadle_context *context = whole_job_context();
  CHECK_OK(context, treadle_context_set_threads(context, before + 1));
  CHECK_OK(context, whole_job_run(context, NULL));
  CHECK_EQUAL(omp_get_max_threads(), before);
  treadle_context_destroy(context);
}

static void *run_in_own_context(void *report) {
  treadle_context *context = whole_job_context();
  CHECK_OK(context, whole_job_run(context, report));
  treadle_context_destroy(context);
  return NULL;
}

static void contexts_work_side_by_side(void) {
  treadle_train_report alone = TREADLE_TRAIN_REPORT_INIT, here = alone, there = alone;
  run_in_own_context(&alone);
  pthread_t thread;
  CHECK_EQUAL(pthread_create(&thread, NULL, run_in_own_context, &there), 0);
  run_in_own_context(&here);
  CHECK_EQUAL(pthread_join(thread, NULL), 0);
  CHECK(alone.objective > 0);
  CHECK_CLOSE(here.objective, alone.objective, 0);
  CHECK_CLOSE(there.objective, alone.objective, 0);
}

int main(void) {
  whole_job_set_up();
  RUN(version_is_the_headers);
  RUN(device_names_are_checked);
  RUN(a_refused_thread_count_changes_nothing);
  RUN(each_context_has_its_own_message);
  RUN(the_callers_openmp_settings_are_untouched);
  RUN(contexts_work_side_by_side);
}
