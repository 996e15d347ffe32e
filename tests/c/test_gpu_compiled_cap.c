/* A fit under a cap of a quarter of its matrix keeps the cap, by Treadle's count and by the driver's. */
#include "backend/cuda/link.h"
#include "gpu_fixture.h"
#include "product_check.h"
#include "treadle/treadle.h"

enum { CAP_SHARE = 4, SHARED_PAGES_BYTES = 4 << 20 }; /* small allocations round up to a page that they share */

static int64_t free_by_driver(void) {
  size_t unused = 0, total = 0;
  CHECK_EQUAL(cudaMemGetInfo(&unused, &total), cudaSuccess);
  return (int64_t)unused;
}

static bool watch_memory(void *least_free, const char *stage, double fraction) {
  (void)stage, (void)fraction;
  *(int64_t *)least_free = least(*(int64_t *)least_free, free_by_driver());
  return true;
}

static treadle_train_report fit(treadle_context *context, const treadle_dataset *data) {
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.loss = TREADLE_LOSS_LOGISTIC;
  options.gap = 1e-8;
  treadle_train_report report = TREADLE_TRAIN_REPORT_INIT;
  treadle_model *model = NULL;
  CHECK_OK(context, treadle_train(context, data, &options, &model, &report));
  CHECK(report.converged);
  treadle_model_destroy(model);
  return report;
}

static void the_cap_is_kept_and_the_optimum_is_the_same(void) {
  backend *gpu = open_gpu_or_skip();
  treadle_context *context = gpu->context;
  CHECK_OK(context, treadle_context_set_device(context, "gpu"));
  treadle_dataset *data = recipe_make(context, &(matrix_recipe){100000, 20000, 0.008, VALUES_ONES, -1, .zipf = true});
  matrix *x = NULL;
  CHECK_OK(context, matrix_prepare(gpu, data, -1, &x));
  int64_t cap = context->gpu->held_bytes / CAP_SHARE;
  matrix_discard(x);
  treadle_train_report whole = fit(context, data);

  CHECK_OK(context, treadle_context_set_gpu_memory(context, cap));
  treadle_train_report first = fit(context, data); /* which loads the kernels */
  int64_t free_before = free_by_driver(), least_free = free_before;
  context->gpu->peak_bytes = 0;
  treadle_context_on_progress(context, watch_memory, &least_free);
  treadle_train_report second = fit(context, data);

  CHECK_EQUAL(whole.streamed_entries, 0);
  CHECK(first.streamed_entries > data->entries / 2);
  CHECK_CLOSE(first.objective, whole.objective, 1e-8 * whole.objective);
  CHECK_CLOSE(second.objective, first.objective, 0);
  CHECK(context->gpu->peak_bytes > cap / 2 && context->gpu->peak_bytes <= cap);
  CHECK(free_before - least_free <= cap + SHARED_PAGES_BYTES);
  CHECK_EQUAL(context->gpu->held_bytes, 0);
  treadle_dataset_destroy(data);
  treadle_context_destroy(context);
}

static void a_cap_below_what_is_held_refuses_the_fit(void) {
  treadle_context *context = open_gpu_or_skip()->context;
  treadle_vector *held = NULL;
  treadle_model *model = NULL;
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  treadle_dataset *data = recipe_make(context, &(matrix_recipe){300, 200, 0.03, VALUES_MIXED, .bias = -1});
  CHECK_OK(context, treadle_context_set_device(context, "gpu"));
  CHECK_OK(context, treadle_vector_create(context, TREADLE_FLOAT, 1 << 24, 1, &held));
  CHECK_OK(context, treadle_context_set_gpu_memory(context, 1 << 24));
  CHECK_STATUS(context, treadle_train(context, data, &options, &model, NULL), TREADLE_ERROR_DEVICE_MEMORY);
  CHECK_CONTAINS(treadle_context_message(context), "its cap");
  treadle_vector_destroy(held);
  treadle_dataset_destroy(data);
  treadle_context_destroy(context);
}

int main(void) {
  RUN(a_cap_below_what_is_held_refuses_the_fit);
  RUN(the_cap_is_kept_and_the_optimum_is_the_same);
  return 0;
}
