/* Models: read, written and read again, and then given rows to score. */
#include "contents.h"
#include "treadle/predict.h"

#include <string.h>

static void check_predictions(treadle_context *context, const treadle_model *model, const char *rows) {
  const char *path = file_holding((fuzz_input){rows, strlen(rows)});
  is_accepted(context, treadle_predict_file(context, model, path, empty_file(), NULL, NULL), path);
}

void fuzz(treadle_context *context, fuzz_input input) {
  const char *path = file_holding(input);
  if (!check_reading(context, read_model, path)) return;
  treadle_model *model = NULL;
  CHECK_OK(context, treadle_model_read(context, path, &model));
  check_model_survives(context, model);
  check_predictions(context, model, "1 1:0.5 2:1 2000000000:3\n");
  check_predictions(context, model, "y,a,b\nyes,1,red\nno,,blue\n");
  treadle_model_destroy(model);
}
