/* Labelled rows as text: LIBSVM and CSV. What follows a form feed is a second file, which is read to match the first,
 * both as held-out rows and for prediction. */
#include "base/error.h"
#include "contents.h"
#include "treadle/predict.h"

#include <string.h>

enum { MOST_MODEL_FEATURES = 1 << 12 };

static const char *const FIRST[] = {"1"}, *const SECOND[] = {"2"}, *const NAMED[] = {"b"};
static const treadle_read_options CHOICES[] = {
    {sizeof *CHOICES, .missing = TREADLE_MISSING_REFUSE},
    {sizeof *CHOICES, .categorical = NAMED, .categorical_count = 1, .missing = TREADLE_MISSING_MEAN},
    {sizeof *CHOICES, .label = "2", .ignored = FIRST, .ignored_count = 1, .missing = TREADLE_MISSING_DROP},
    {sizeof *CHOICES, .categorical = SECOND, .categorical_count = 1, .missing = TREADLE_MISSING_ZERO},
};

/* What the two readers below go by. */
static treadle_read_options options;
static treadle_model *model;

static treadle_status read_data(treadle_context *context, const char *path, digester *contents) {
  treadle_dataset *dataset = NULL;
  TRY(treadle_dataset_read_with(context, path, &options, &dataset));
  add_dataset(contents, dataset);
  treadle_dataset_destroy(dataset);
  return TREADLE_OK;
}

static treadle_status predict(treadle_context *context, const char *path, digester *contents) {
  const treadle_predict_options listing = {sizeof listing, .decision_values = true};
  treadle_predict_report report = TREADLE_PREDICT_REPORT_INIT;
  const char *output = empty_file();
  TRY(treadle_predict_file(context, model, path, output, &listing, &report));
  ADD_VALUE(contents, report.rows);
  ADD_VALUE(contents, report.correct);
  add_file(contents, output);
  return TREADLE_OK;
}

/* As training would leave it, with a weight of its own for each feature. */
static void make_model(treadle_context *context, const treadle_dataset *dataset) {
  const int names = (int)dataset->schema.classes.count;
  const model_kind kind = model_kind_of_solver(names ? TREADLE_L2R_LR : TREADLE_L2R_L2LOSS_SVR);
  CHECK_OK(context, model_create(context, kind, names ? names : 2, dataset->columns, 1, &model));
  for (int i = 0; i < names; i++) model->labels[i] = i + 1;
  for (int64_t i = 0; i < model_rows(model) * model->columns; i++) model->weights[i] = 1 / (double)(i + 2);
  CHECK_OK(context, schema_copy(context, &dataset->schema, &model->schema));
}

static void check_second_file(treadle_context *context, const treadle_dataset *first, fuzz_input second) {
  const char *path = file_holding(second);
  options = (treadle_read_options){sizeof options, .like = first};
  check_reading(context, read_data, path);
  if (first->columns > MOST_MODEL_FEATURES) return;
  make_model(context, first);
  check_model_survives(context, model);
  check_reading(context, predict, path);
  treadle_model_destroy(model);
}

void fuzz(treadle_context *context, fuzz_input input) {
  const char *form_feed = input.size ? memchr(input.bytes, '\f', input.size) : NULL;
  const size_t length = form_feed ? (size_t)(form_feed - input.bytes) : input.size;
  for (size_t i = 0; i < sizeof CHOICES / sizeof *CHOICES; i++) {
    const char *path = file_holding((fuzz_input){input.bytes, length});
    options = CHOICES[i];
    if (!check_reading(context, read_data, path) || !form_feed) continue;
    treadle_dataset *first = NULL;
    CHECK_OK(context, treadle_dataset_read_with(context, path, &options, &first));
    check_second_file(context, first, (fuzz_input){form_feed + 1, input.size - length - 1});
    treadle_dataset_destroy(first);
  }
}
