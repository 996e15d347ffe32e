/* Models with few of their features in use, through the public functions. */
#include "files.h"
#include "treadle/treadle.h"

#include <stdio.h>

static treadle_context *context;

static treadle_model *train_on(int32_t columns, const int32_t *column_of) {
  treadle_dataset *data = NULL;
  treadle_model *model = NULL;
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.bias = 1;
  CHECK_OK(context, treadle_dataset_from_csr(context, 3, columns, (int64_t[]){0, 2, 3, 4}, column_of,
                                             (double[]){1, 2, 3, 4}, (double[]){1, 2, 3}, &data));
  CHECK_OK(context, treadle_train(context, data, &options, &model, NULL));
  treadle_dataset_destroy(data);
  return model;
}

static void gives_both_forms_of_the_weights(void) {
  enum { SPAN = 100000, CLASSES = 3, THREADS = 4 };
  const int32_t used[] = {0, 777, SPAN - 2}, *features = NULL;
  treadle_model *dense = train_on(3, (int32_t[]){0, 2, 1, 2});
  treadle_model *sparse = train_on(SPAN, (int32_t[]){used[0], used[2], used[1], used[2]});
  int64_t count = 0;
  const double *expected = treadle_model_stored_weights(dense, &count, &features), *full[THREADS];
  CHECK(expected == treadle_model_weights(dense) && count == 3 && !features);
  const double *stored = treadle_model_stored_weights(sparse, &count, &features);
  CHECK(count == 3 && features && treadle_model_features(sparse) == SPAN);

#pragma omp parallel for num_threads(THREADS)
  for (int i = 0; i < THREADS; i++) full[i] = treadle_model_weights(sparse);
  for (int i = 0; i < THREADS; i++) CHECK(full[i] && full[i] == full[0]);
  for (int64_t feature = 0, row = 0; feature <= SPAN; feature++) {
    bool has_row = feature == (row < count ? used[row] : SPAN);
    for (int c = 0; c < CLASSES; c++) {
      CHECK_CLOSE(full[0][feature * CLASSES + c], has_row ? expected[row * CLASSES + c] : 0, 0);
      CHECK_CLOSE(stored[row * CLASSES + c], expected[row * CLASSES + c], 0);
    }
    if (has_row && row < count) CHECK_EQUAL(features[row], feature);
    row += has_row;
  }

  double scores[CLASSES], dense_scores[CLASSES];
  treadle_predict_row(sparse, 6, (int32_t[]){-1, 776, 777, SPAN - 1, SPAN, INT32_MAX}, NULL, scores);
  treadle_predict_row(dense, 1, (int32_t[]){1}, NULL, dense_scores);
  for (int c = 0; c < CLASSES; c++) CHECK_CLOSE(scores[c], dense_scores[c], 0);
  treadle_model_destroy(dense);
  treadle_model_destroy(sparse);
}

/* Every `step`th weight is its own number, from 1. */
static void check_read(int64_t features, int64_t step, bool is_sparse) {
  FILE *file = fopen("model", "w");
  CHECK(file);
  fprintf(file, "solver_type L2R_LR\nnr_class 2\nlabel 1 2\nnr_feature %d\nbias 1\nw\n", (int)features);
  for (int i = 0; i <= features; i++) i % step ? fputs("0\n", file) : fprintf(file, "%d\n", i + 1);
  CHECK(fclose(file) == 0);
  treadle_model *model = NULL;
  CHECK_OK(context, treadle_model_read(context, "model", &model));
  int64_t count = 0;
  treadle_model_stored_weights(model, &count, NULL);
  CHECK_EQUAL(count, is_sparse ? (features + step - 1) / step : features);
  const double *weights = treadle_model_weights(model);
  for (int64_t i = 0; i <= features; i++) CHECK(weights[i] == (double)(i % step ? 0 : i + 1));
  treadle_model_destroy(model);
}

static void holds_a_file_of_mostly_zeros_sparsely(void) {
  check_read(4200000, 100, true);
  check_read(4200000, 12, false);
}

int main(void) {
  CHECK(treadle_context_create(&context) == TREADLE_OK);
  enter_scratch_folder();
  RUN(gives_both_forms_of_the_weights);
  RUN(holds_a_file_of_mostly_zeros_sparsely);
  treadle_context_destroy(context);
}
