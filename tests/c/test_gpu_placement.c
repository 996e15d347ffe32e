/* Where `auto` runs a fit, and that moving or falling back does not change the answer. */
#include "gpu_fixture.h"
#include "product_check.h"
#include "treadle/train.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  treadle_train_report report;
  char note[512];
  bool started_cuda;
} outcome;

static void keep_note(void *result, treadle_notice_level level, const char *text) {
  if (level == TREADLE_NOTE) snprintf(((outcome *)result)->note, sizeof((outcome *)result)->note, "%s", text);
}

/* On one thread, so that a modest set is a large job. `text_bytes` is the size that the warm-up is told of. */
static outcome fit(const char *device, const matrix_recipe *recipe, int64_t text_bytes) {
  outcome result = {.report = TREADLE_TRAIN_REPORT_INIT};
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.gap = 1e-10;
  options.cost = 100;
  treadle_context *context = NULL;
  treadle_model *model = NULL;
  CHECK_OK(context, treadle_context_create(&context));
  CHECK_OK(context, treadle_context_set_device(context, device));
  CHECK_OK(context, treadle_context_set_threads(context, 1));
  treadle_context_on_notice(context, keep_note, &result);
  treadle_dataset *data = recipe_make(context, recipe);
  treadle_train_warm_up(context, text_bytes);
  CHECK_OK(context, treadle_train(context, data, &options, &model, &result.report));
  CHECK(result.report.converged);
  result.started_cuda = gpu_was_started(context);
  treadle_model_destroy(model);
  treadle_dataset_destroy(data);
  treadle_context_destroy(context);
  return result;
}

static const matrix_recipe SMALL = {200, 50, 0.1, VALUES_ONES, -1, .zipf = true};
static const matrix_recipe HARD = {30000, 5000, 0.008, VALUES_ONES, -1, .zipf = true};
#define HUGE_TEXT (INT64_C(1) << 40)

static void a_small_job_never_starts_cuda(void) {
  outcome result = fit("auto", &SMALL, 10000);
  CHECK_CONTAINS(result.report.device, "cpu");
  CHECK(!result.started_cuda);
}

static void a_long_fit_moves_to_the_gpu_at_the_same_point_every_time(void) {
  outcome first = fit("auto", &HARD, 0), second = fit("auto", &HARD, 0), direct = fit("gpu", &HARD, 0);
  CHECK_CONTAINS(first.report.device, "gpu:0");
  CHECK_EQUAL(first.report.products, second.report.products);
  CHECK_CLOSE(first.report.gap, second.report.gap, 0);
  CHECK(first.report.gap != direct.report.gap); /* so it did begin on the CPU */
  CHECK_CLOSE(first.report.objective, direct.report.objective, 1e-10 * direct.report.objective);
}

static void short_of_gpu_memory_it_uses_the_cpu_and_says_so(void) {
  double optimum = fit("gpu", &HARD, 0).report.objective;
  CHECK(setenv("TREADLE_GPU_MEMORY_LIMIT", "8000000", 1) == 0);
  const int64_t hints[] = {HUGE_TEXT, 0}; /* failing at the start, and on moving */
  for (int i = 0; i < 2; i++) {
    outcome result = fit("auto", &HARD, hints[i]);
    CHECK_CONTAINS(result.report.device, "cpu");
    CHECK_CONTAINS(result.note, "too little free memory for this job; using the CPU");
    CHECK_CLOSE(result.report.objective, optimum, 1e-10 * optimum);
  }
  CHECK(unsetenv("TREADLE_GPU_MEMORY_LIMIT") == 0);
}

int main(void) {
  treadle_context_destroy(open_gpu_or_skip()->context);
  RUN(a_small_job_never_starts_cuda);
  RUN(a_long_fit_moves_to_the_gpu_at_the_same_point_every_time);
  RUN(short_of_gpu_memory_it_uses_the_cpu_and_says_so);
  return 0;
}
