/* Plans a bakery's loaves with a loss of its own: an unsold loaf costs its flour, and a shortage costs more with each
 * customer who is turned away.
 *
 *   cc examples/train_callback.c -Iinclude -Lbuild -ltreadle -Wl,-rpath,build && ./a.out
 */
#include <treadle/treadle.h>

#include <stdio.h>
#include <stdlib.h>

enum { WEEKDAY, WEEKEND, KINDS_OF_DAY }; /* the columns */
enum { DAYS = 7 };

static const int64_t row_start[DAYS + 1] = {0, 1, 2, 3, 4, 5, 6, 7};
static const int32_t kind_of_day[DAYS] = {WEEKDAY, WEEKDAY, WEEKDAY, WEEKDAY, WEEKDAY, WEEKEND, WEEKEND};
static const double ones[DAYS] = {1, 1, 1, 1, 1, 1, 1};
static const double loaves_wanted[DAYS] = {40, 44, 38, 42, 50, 70, 81};

typedef struct {
  double waste, shortage;
} bakery_costs;

static bool cost_of_baking(void *data, int64_t count, const double *baked, const double *wanted, double *values,
                           double *slopes) {
  const bakery_costs *costs = data;
  for (int64_t i = 0; i < count; i++) {
    double spare = baked[i] - wanted[i];
    values[i] = spare > 0 ? costs->waste * spare : costs->shortage * spare * spare;
    slopes[i] = spare > 0 ? costs->waste : 2 * costs->shortage * spare;
  }
  return true;
}

static treadle_status train(treadle_context *context, treadle_model **model) {
  treadle_dataset *dataset = NULL;
  treadle_status status =
      treadle_dataset_from_csr(context, DAYS, KINDS_OF_DAY, row_start, kind_of_day, ones, loaves_wanted, &dataset);
  if (status != TREADLE_OK) return status;

  bakery_costs costs = {.waste = 1, .shortage = 0.5};
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.loss = TREADLE_LOSS_CALLBACK;
  options.callback = cost_of_baking;
  options.callback_data = &costs;
  options.cost = 1000; /* so that the penalty on the weights hardly counts */
  options.gap = 1e-6;
  treadle_train_report report = TREADLE_TRAIN_REPORT_INIT;
  status = treadle_train(context, dataset, &options, model, &report);
  if (status == TREADLE_OK) printf("objective %g, and none is below %g\n", report.objective, report.lower_bound);
  treadle_dataset_destroy(dataset);
  return status;
}

static double loaves_for(const treadle_model *model, int32_t day) {
  double score = 0;
  return treadle_predict_row(model, 1, &day, ones, &score);
}

int main(void) {
  treadle_context *context = NULL;
  treadle_model *model = NULL;
  treadle_status status = treadle_context_create(&context);
  if (status == TREADLE_OK) status = train(context, &model);
  if (status == TREADLE_OK)
    printf("bake %.0f on a weekday and %.0f at the weekend\n", loaves_for(model, WEEKDAY), loaves_for(model, WEEKEND));
  else
    fprintf(stderr, "%s\n", treadle_context_message(context));
  treadle_model_destroy(model);
  treadle_context_destroy(context);
  return status == TREADLE_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
