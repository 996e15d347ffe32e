/* A program built against older headers passes smaller structs: the library must not look or write past them. */
#include "check.h"
#include "whole_job.h"

#include <string.h>

static treadle_context *context;
static treadle_dataset *dataset;

static treadle_model *train(const treadle_train_options *options, treadle_train_report *report) {
  treadle_model *model = NULL;
  CHECK_OK(context, treadle_train(context, dataset, options, &model, report));
  return model;
}

static void missing_train_options_take_their_defaults(void) {
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.solver = TREADLE_L2R_LR;
  options.bias = 1;
  options.class_weight_count = -1;
  CHECK_STATUS(context, treadle_train_check(context, &options), TREADLE_ERROR_ARGUMENT);

  options.size = offsetof(treadle_train_options, bias);
  treadle_model *model = train(&options, NULL);
  CHECK_EQUAL(treadle_model_solver(model), TREADLE_L2R_LR);
  CHECK_CLOSE(treadle_model_bias(model), -1, 0);
  treadle_model_destroy(model);
}

static void a_small_train_report_is_filled_to_its_end(void) {
  treadle_train_report report = {.size = offsetof(treadle_train_report, iterations), .iterations = -7};
  treadle_model_destroy(train(NULL, &report));
  CHECK(report.objective > 0 && report.converged);
  CHECK_EQUAL(report.size, offsetof(treadle_train_report, iterations));
  CHECK_EQUAL(report.iterations, -7);
}

static void a_large_train_report_keeps_what_the_library_does_not_know(void) {
  struct {
    treadle_train_report known;
    int64_t newer;
  } report = {.known.size = sizeof report, .newer = -7};
  treadle_model_destroy(train(NULL, &report.known));
  CHECK_CONTAINS(report.known.device, "cpu");
  CHECK_EQUAL(report.newer, -7);
}

static void predict_takes_small_structs(void) {
  treadle_model *model = train(NULL, NULL); /* which has no probabilities */
  treadle_predict_options options = {.size = offsetof(treadle_predict_options, probabilities), .probabilities = true};
  treadle_predict_report report = {.size = offsetof(treadle_predict_report, correct), .correct = -7};
  CHECK_OK(context, treadle_predict_file(context, model, "data", "output", &options, &report));
  CHECK_EQUAL(report.rows, WHOLE_JOB_ROWS);
  CHECK_EQUAL(report.correct, -7);
  treadle_model_destroy(model);
}

static void a_small_device_description_is_filled_to_its_end(void) {
  treadle_device_info info = {.size = offsetof(treadle_device_info, multiprocessors), .multiprocessors = -7};
  CHECK_OK(context, treadle_device_describe(context, 0, &info));
  CHECK(strcmp(info.id, "cpu") == 0);
  CHECK_EQUAL(info.multiprocessors, -7);
}

int main(void) {
  whole_job_set_up();
  context = whole_job_context();
  CHECK_OK(context, treadle_dataset_read(context, "data", &dataset));
  RUN(missing_train_options_take_their_defaults);
  RUN(a_small_train_report_is_filled_to_its_end);
  RUN(a_large_train_report_keeps_what_the_library_does_not_know);
  RUN(predict_takes_small_structs);
  RUN(a_small_device_description_is_filled_to_its_end);
  treadle_dataset_destroy(dataset);
  treadle_context_destroy(context);
}
