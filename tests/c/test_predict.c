/* LIBLINEAR's rules of prediction, on models small enough to check by eye. */
#include "files.h"
#include "treadle/predict.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char BINARY[] = "solver_type L2R_LR\nnr_class 2\nlabel 5 1234567\nnr_feature 2\nbias 2\nw\n1\n-1\n0.25\n";
static const char THREE_CLASSES[] =
    "solver_type L1R_LR\nnr_class 3\nlabel 7 8 9\nnr_feature 2\nbias -1\nw\n0 1 1\n-1 -1 -2\n";
static const char REGRESSION[] = "solver_type L2R_L2LOSS_SVR\nnr_class 2\nnr_feature 1\nbias -1\nw\n1\n";

static treadle_context *context;

static treadle_model *model_of(const char *text) {
  treadle_model *model = NULL;
  CHECK_OK(context, treadle_model_read(context, pipe_text(text), &model));
  return model;
}

static treadle_predict_report check_output(const char *model_text, bool probabilities, const char *data,
                                           const char *expected) {
  treadle_model *model = model_of(model_text);
  treadle_predict_options options = TREADLE_PREDICT_OPTIONS_INIT;
  treadle_predict_report report = TREADLE_PREDICT_REPORT_INIT;
  options.probabilities = probabilities;
  CHECK_OK(context, treadle_predict_file(context, model, write_text("data", data), "output", &options, &report));
  check_file_holds("output", expected);
  treadle_model_destroy(model);
  return report;
}

static void breaks_ties_as_liblinear_does(void) {
  treadle_predict_report report = check_output(BINARY, false, "5 2:0.5\n5\n5 2:1 3:100\n", "1234567\n5\n1234567\n");
  CHECK(report.rows == 3 && report.correct == 1);
  CHECK_CONTAINS(report.device, "cpu");
  check_output(THREE_CLASSES, false, "0 1:1\n0\n0 2:-1\n", "8\n7\n9\n");
  check_output("solver_type MCSVM_CS\nnr_class 2\nlabel 1 2\nnr_feature 1\nbias -1\nw\n1 5\n", false, "0 1:1\n", "1\n");
  check_output("solver_type L2R_LR\nnr_class 1\nlabel 4\nnr_feature 1\nbias -1\nw\n-1\n", true, "0 1:1",
               "labels 4\n4 1\n");
  check_output("solver_type ONECLASS_SVM\nnr_class 2\nnr_feature 1\nbias -1\nrho 2\nw\n1\n", false, "0 1:2\n0 1:3\n",
               "-1\n1\n");
}

static void gives_probabilities(void) {
  check_output(BINARY, true, "0 2:0.5\n0 1:0.5\n", "labels 5 1234567\n1.23457e+06 0.5 0.5\n5 0.731059 0.268941\n");
  check_output(THREE_CLASSES, true, "0 1:1\n0 2:1000\n", "labels 7 8 9\n8 0.254827 0.372587 0.372587\n7 0.5 0.5 0\n");
}

static void scores_single_rows(void) {
  treadle_model *model = model_of(BINARY);
  double scores[2] = {NAN, NAN};
  CHECK_CLOSE(treadle_predict_row(model, 3, (const int32_t[]){-1, 0, 2}, NULL, scores), 5, 0);
  CHECK_CLOSE(scores[0], 1.5, 0);
  CHECK(treadle_predict_probabilities(model, scores, scores));
  CHECK_CLOSE(scores[1], 1 / (1 + exp(1.5)), 1e-15);
  treadle_model_destroy(model);
}

static void measures_regression_far_from_zero(void) {
  treadle_predict_report report =
      check_output(REGRESSION, false, "1000000001 1:1000000001\n1000000003 1:1000000002\n1000000002 1:1000000003\n",
                   "1000000001\n1000000002\n1000000003\n");
  CHECK_CLOSE(report.mean_squared_error, 2.0 / 3, 1e-15);
  CHECK_CLOSE(report.squared_correlation, 0.25, 1e-6);
  report = check_output(REGRESSION, false, "1 1:0.1\n2 1:0.1\n", "0.10000000000000001\n0.10000000000000001\n");
  CHECK(isnan(report.squared_correlation));
}

static void gives_the_same_on_any_thread_count(void) {
  uint64_t state = 1;
  FILE *rows = fopen("rows", "w"), *values = fopen("values", "w");
  CHECK(rows && values);
  for (int row = 0; row < 60000; row++) {
    double value = random_double(&state, -3, 3);
    fprintf(rows, "%g 1:%.17g\n", value + random_double(&state, -3, 0), value);
    fprintf(values, "%.17g\n", value);
  }
  CHECK(fclose(rows) == 0 && fclose(values) == 0);
  char *data = read_text("rows"), *expected = read_text("values");
  CHECK_OK(context, treadle_context_set_threads(context, 1));
  treadle_predict_report alone = check_output(REGRESSION, false, data, expected);
  CHECK_OK(context, treadle_context_set_threads(context, 4));
  treadle_predict_report together = check_output(REGRESSION, false, data, expected);
  CHECK_EQUAL(together.rows, 60000);
  CHECK_CLOSE(together.mean_squared_error, alone.mean_squared_error, 0);
  CHECK_CLOSE(together.squared_correlation, alone.squared_correlation, 0);
  free(data);
  free(expected);
}

static void leaves_the_old_output_on_failure(void) {
  treadle_model *model = model_of(REGRESSION);
  treadle_predict_options options = TREADLE_PREDICT_OPTIONS_INIT;
  write_text("output", "old");
  CHECK_STATUS(context, treadle_predict_file(context, model, pipe_text("1 1:1\n1 1:x\n"), "output", NULL, NULL),
               TREADLE_ERROR_INPUT);
  CHECK_CONTAINS(treadle_context_message(context), "line 2");
  CHECK_STATUS(context, treadle_predict_file(context, model, pipe_text("\n"), "output", NULL, NULL),
               TREADLE_ERROR_INPUT);
  options.probabilities = true;
  CHECK_STATUS(context, treadle_predict_file(context, model, pipe_text("1\n"), "output", &options, NULL),
               TREADLE_ERROR_ARGUMENT);
  check_file_holds("output", "old");
  treadle_model_destroy(model);
}

int main(void) {
  enter_scratch_folder();
  context = cpu_context(2);
  RUN(breaks_ties_as_liblinear_does);
  RUN(gives_probabilities);
  RUN(scores_single_rows);
  RUN(measures_regression_far_from_zero);
  RUN(gives_the_same_on_any_thread_count);
  RUN(leaves_the_old_output_on_failure);
  treadle_context_destroy(context);
  return 0;
}
