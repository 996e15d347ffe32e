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

/* On one thread, so that a modest set is a large job. */
static outcome fit_with(treadle_train_options options, const char *device, const matrix_recipe *recipe) {
  outcome result = {.report = TREADLE_TRAIN_REPORT_INIT};
  treadle_context *context = NULL;
  treadle_model *model = NULL;
  CHECK_OK(context, treadle_context_create(&context));
  CHECK_OK(context, treadle_context_set_device(context, device));
  CHECK_OK(context, treadle_context_set_threads(context, 1));
  treadle_context_on_notice(context, keep_note, &result);
  treadle_dataset *data = recipe_make(context, recipe);
  CHECK_OK(context, treadle_train(context, data, &options, &model, &result.report));
  CHECK(result.report.converged);
  result.started_cuda = context->gpu != NULL;
  treadle_model_destroy(model);
  treadle_dataset_destroy(data);
  treadle_context_destroy(context);
  return result;
}

static outcome fit(const char *device, const matrix_recipe *recipe) {
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.method = TREADLE_METHOD_NEWTON; /* descent would finish some of these on the CPU */
  options.loss = TREADLE_LOSS_LOGISTIC;
  options.gap = 1e-10;
  options.cost = 1000; /* a fit that is expected to be easy, and is not */
  return fit_with(options, device, recipe);
}

static const matrix_recipe SMALL = {200, 50, 0.1, VALUES_ONES, -1, .zipf = true};
static const matrix_recipe HARD = {60000, 30000, 0.0015, VALUES_ONES, -1, .zipf = true};
static const matrix_recipe MANY_CLASSES = {20000, 5000, 0.002, VALUES_ONES, 1, .zipf = true, .more_classes = 18};
static const matrix_recipe LARGE = {250000, 60, 0.05, VALUES_ONES, -1, .more_classes = 18};

static outcome fit_within(const char *bytes, const char *device, const matrix_recipe *recipe) {
  CHECK(setenv("TREADLE_GPU_MEMORY_LIMIT", bytes, 1) == 0);
  outcome result = fit(device, recipe);
  CHECK(unsetenv("TREADLE_GPU_MEMORY_LIMIT") == 0);
  return result;
}

static void check_same_optimum(outcome a, outcome b) {
  CHECK_CLOSE(a.report.objective, b.report.objective, 1e-10 * b.report.objective);
}

static void a_small_job_never_starts_cuda(void) {
  outcome result = fit("auto", &SMALL);
  CHECK_CONTAINS(result.report.device, "cpu");
  CHECK(!result.started_cuda);
}

static void a_large_job_begins_on_the_gpu(void) {
  outcome chosen = fit("auto", &LARGE), direct = fit("gpu", &LARGE);
  CHECK_EQUAL(chosen.report.products, direct.report.products);
  CHECK_CLOSE(chosen.report.gap, direct.report.gap, 0);
}

static void a_long_fit_moves_to_the_gpu_at_the_same_point_every_time(void) {
  const matrix_recipe *recipes[] = {&HARD, &MANY_CLASSES};
  for (int i = 0; i < 2; i++) {
    outcome first = fit("auto", recipes[i]), second = fit("auto", recipes[i]), direct = fit("gpu", recipes[i]);
    CHECK_CONTAINS(first.report.device, "gpu:0");
    CHECK_EQUAL(first.report.products, second.report.products);
    CHECK_CLOSE(first.report.gap, second.report.gap, 0);
    CHECK(first.report.gap != direct.report.gap); /* so it did begin on the CPU */
    check_same_optimum(first, direct);
  }
}

static void descent_keeps_an_easy_fit_and_hands_a_hard_one_over(void) {
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.loss = TREADLE_LOSS_HINGE;
  options.cost = 0.001;
  outcome easy = fit_with(options, "auto", &HARD);
  CHECK_EQUAL(easy.report.method, TREADLE_METHOD_DESCENT);
  CHECK(!easy.started_cuda);

  options.cost = 10;
  outcome hard = fit_with(options, "auto", &HARD), direct = fit_with(options, "gpu", &HARD);
  CHECK_EQUAL(hard.report.method, TREADLE_METHOD_LAGRANGIAN);
  CHECK_CONTAINS(hard.report.device, "gpu:0");
  CHECK_CLOSE(hard.report.objective, direct.report.objective, 1e-3 * direct.report.objective);
}

static bool warms_up(treadle_solver solver, treadle_method method, int threads, int64_t text_bytes) {
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.solver = solver;
  options.method = method;
  treadle_context *context = NULL;
  CHECK_OK(context, treadle_context_create(&context));
  CHECK_OK(context, treadle_context_set_threads(context, threads));
  treadle_train_warm_up_for(context, &options, text_bytes);
  bool started = context->gpu != NULL;
  treadle_context_destroy(context);
  return started;
}

static void a_harder_objective_warms_up_for_a_smaller_file(void) {
  CHECK(!warms_up(TREADLE_L2R_LR, TREADLE_METHOD_AUTO, 16, 300 << 20));
  CHECK(warms_up(TREADLE_L2R_L2LOSS_SVC_DUAL, TREADLE_METHOD_AUTO, 16, 300 << 20));
  CHECK(warms_up(TREADLE_L1R_LR, TREADLE_METHOD_AUTO, 16, 300 << 20));
  CHECK(warms_up(TREADLE_L2R_LR, TREADLE_METHOD_AUTO, 16, 900 << 20));
}

static void a_job_that_descent_may_keep_does_not_warm_up(void) {
  CHECK(warms_up(TREADLE_L2R_LR, TREADLE_METHOD_NEWTON, 1, 75 << 20));
  CHECK(!warms_up(TREADLE_L2R_LR, TREADLE_METHOD_AUTO, 1, 75 << 20));
  CHECK(!warms_up(TREADLE_L2R_LR, TREADLE_METHOD_DESCENT, 1, 900 << 20));
}

static void short_of_gpu_memory_it_takes_fewer_classes_at_once(void) {
  outcome narrow = fit_within("10000000", "gpu", &MANY_CLASSES), wide = fit("gpu", &MANY_CLASSES);
  CHECK(narrow.report.products > wide.report.products);
  check_same_optimum(narrow, wide);
}

static void a_matrix_that_does_not_fit_is_streamed_if_that_beats_the_cpu(void) {
  outcome streamed = fit_within("30000000", "auto", &HARD);
  CHECK_CONTAINS(streamed.report.device, "gpu:0");
  CHECK_CONTAINS(streamed.note, "streamed from the host");
  CHECK(streamed.report.streamed_entries > 0);
  check_same_optimum(streamed, fit("gpu", &HARD));
}

static void where_the_cpu_is_faster_only_a_demand_streams_it(void) {
  outcome chosen = fit_within("8000000", "auto", &HARD), demanded = fit_within("8000000", "gpu", &HARD);
  CHECK_CONTAINS(chosen.report.device, "cpu");
  CHECK_EQUAL(chosen.report.streamed_entries, 0);
  CHECK(demanded.report.streamed_entries > 0);
  check_same_optimum(chosen, demanded);
}

static void shorter_still_it_uses_the_cpu_and_says_so(void) {
  const matrix_recipe *recipes[] = {&LARGE, &HARD}; /* failing at the start, and on moving */
  for (int i = 0; i < 2; i++) {
    outcome result = fit_within("2000000", "auto", recipes[i]);
    CHECK_CONTAINS(result.report.device, "cpu");
    CHECK_CONTAINS(result.note, "too little free memory for this job; using the CPU");
    check_same_optimum(result, fit("gpu", recipes[i]));
  }
}

int main(void) {
  treadle_context_destroy(open_gpu_or_skip()->context);
  RUN(a_small_job_never_starts_cuda);
  RUN(a_large_job_begins_on_the_gpu);
  RUN(a_long_fit_moves_to_the_gpu_at_the_same_point_every_time);
  RUN(descent_keeps_an_easy_fit_and_hands_a_hard_one_over);
  RUN(a_harder_objective_warms_up_for_a_smaller_file);
  RUN(a_job_that_descent_may_keep_does_not_warm_up);
  RUN(short_of_gpu_memory_it_takes_fewer_classes_at_once);
  RUN(a_matrix_that_does_not_fit_is_streamed_if_that_beats_the_cpu);
  RUN(where_the_cpu_is_faster_only_a_demand_streams_it);
  RUN(shorter_still_it_uses_the_cpu_and_says_so);
  return 0;
}
