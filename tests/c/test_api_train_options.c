/* Options that the command checks for itself, so that only a program can get them to the library. */
#include "files.h"
#include "treadle/train.h"

#include <math.h>

static treadle_context *context;
static treadle_dataset *dataset;

static void check_refused(const treadle_train_options *options, treadle_status status, const char *cause) {
  treadle_model *model = NULL;
  CHECK_STATUS(context, treadle_train(context, dataset, options, &model, NULL), status);
  CHECK_CONTAINS(treadle_context_message(context), cause);
  CHECK(!model);
}

static void bad_row_weights_are_refused(void) {
  const double wrong[] = {-1, NAN, INFINITY};
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  double weights[] = {0, 0};
  options.row_weights = weights;
  check_refused(&options, TREADLE_ERROR_INPUT, "every row has a weight of 0");
  for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
    weights[1] = wrong[i];
    check_refused(&options, TREADLE_ERROR_INPUT, "the weight of row 2");
  }
}

static void numbers_out_of_range_are_refused(void) {
  const treadle_train_options usual = TREADLE_TRAIN_OPTIONS_INIT;
  treadle_train_options options = usual;
  options.l1_ratio = NAN;
  check_refused(&options, TREADLE_ERROR_ARGUMENT, "--l1-ratio");
  options.l1_ratio = 2;
  check_refused(&options, TREADLE_ERROR_ARGUMENT, "from 0 to 1");
  options = usual;
  options.most_seconds = -1;
  check_refused(&options, TREADLE_ERROR_ARGUMENT, "--max-seconds");
  options = usual;
  options.solver = TREADLE_ONECLASS_SVM;
  options.loss_parameter = 0;
  check_refused(&options, TREADLE_ERROR_ARGUMENT, "nu (-n) is 0");
}

int main(void) {
  CHECK(treadle_context_create(&context) == TREADLE_OK);
  CHECK_OK(context, treadle_dataset_read(context, pipe_text("1 1:1\n-1 1:2\n"), &dataset));
  RUN(bad_row_weights_are_refused);
  RUN(numbers_out_of_range_are_refused);
  treadle_dataset_destroy(dataset);
  treadle_context_destroy(context);
  return 0;
}
