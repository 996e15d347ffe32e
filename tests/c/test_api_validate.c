/* treadle_validate(): its callbacks, cancelling, and structs from older headers. */
#include "check.h"
#include "treadle/treadle.h"

#include <string.h>

enum { ROWS = 60 };

static treadle_context *context;
static treadle_dataset *dataset;

static void make_dataset(void) {
  int64_t start[ROWS + 1] = {0};
  int32_t column[ROWS];
  double label[ROWS];
  for (int row = 0; row < ROWS; row++) {
    start[row + 1] = row + 1;
    column[row] = row % 6;
    label[row] = row % 7 ? row % 3 : 0;
  }
  CHECK_OK(context, treadle_dataset_from_csr(context, ROWS, 6, start, column, NULL, label, &dataset));
}

typedef struct {
  int calls, cancel_at, points;
  double fraction, cost;
} search_watcher;

static bool watch_progress(void *user, const char *stage, double fraction) {
  search_watcher *state = user;
  if (strcmp(stage, "solve") == 0) {
    CHECK(fraction >= state->fraction - 1e-12 && fraction <= 1 + 1e-12);
    state->fraction = fraction;
  }
  return ++state->calls != state->cancel_at;
}

static void watch_point(void *data, const treadle_path_point *point) {
  search_watcher *state = data;
  CHECK_CLOSE(point->cost, state->points++ ? 2 * state->cost : 64, 0);
  state->cost = point->cost;
}

static search_watcher search_watched(int cancel_at) {
  search_watcher state = {.cancel_at = cancel_at};
  treadle_train_options train = TREADLE_TRAIN_OPTIONS_INIT;
  treadle_validate_options options = TREADLE_VALIDATE_OPTIONS_INIT;
  train.solver = TREADLE_L2R_LR;
  options.searches = true;
  options.first_cost = 64;
  options.on_point = watch_point;
  options.point_data = &state;
  treadle_context_on_progress(context, watch_progress, &state);
  CHECK_STATUS(context, treadle_validate(context, dataset, &train, &options, NULL, NULL, NULL),
               cancel_at ? TREADLE_CANCELLED : TREADLE_OK);
  treadle_context_on_progress(context, NULL, NULL);
  return state;
}

static void progress_rises_over_the_whole_search(void) {
  search_watcher state = search_watched(0);
  CHECK_EQUAL(state.points, 5);
  CHECK(state.fraction >= 0.8 - 1e-12);
}

static void a_search_can_be_cancelled_anywhere(void) {
  for (int call = search_watched(0).calls; call > 0; call--) CHECK_EQUAL(search_watched(call).calls, call);
}

static void small_structs_are_not_overrun(void) {
  treadle_validate_options options = {
      .size = offsetof(treadle_validate_options, stratifies), .folds = 3, .searches = true};
  treadle_validate_report report = {.size = offsetof(treadle_validate_report, points), .points = -7};
  treadle_model *model = NULL;
  CHECK_OK(context, treadle_validate(context, dataset, NULL, &options, &report, &model, NULL));
  CHECK_EQUAL(report.folds, 3);
  CHECK_EQUAL(report.points, -7);
  CHECK_CLOSE(report.cost, 1, 0);
  CHECK_EQUAL(treadle_model_classes(model), 3);

  treadle_train_options train = TREADLE_TRAIN_OPTIONS_INIT;
  train.start = model;
  CHECK_STATUS(context, treadle_validate_check(context, &train, NULL), TREADLE_ERROR_ARGUMENT);
  treadle_model_destroy(model);
}

int main(void) {
  CHECK(treadle_context_create(&context) == TREADLE_OK);
  make_dataset();
  RUN(progress_rises_over_the_whole_search);
  RUN(a_search_can_be_cancelled_anywhere);
  RUN(small_structs_are_not_overrun);
  treadle_dataset_destroy(dataset);
  treadle_context_destroy(context);
}
