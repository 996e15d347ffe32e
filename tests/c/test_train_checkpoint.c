/* A fit that is cancelled at each point in turn, by the progress callback or by its loss, keeps the work it has done.
 */
#include "files.h"
#include "thread_ranks.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ROWS = 60, COLUMNS = 4, MANY_CLASSES = 20 }; /* more classes than one block holds */

static const char PATH[] = "saved";

static treadle_dataset *make_sample(treadle_context *context, int classes) {
  int64_t starts[ROWS + 1] = {0};
  int32_t columns[ROWS * COLUMNS];
  double values[ROWS * COLUMNS], labels[ROWS];
  uint64_t state = 1;
  for (int k = 0; k < ROWS * COLUMNS; k++) columns[k] = k % COLUMNS, values[k] = 0.5 + random_double(&state, -2, 0);
  for (int row = 0; row < ROWS; row++) starts[row + 1] = starts[row] + COLUMNS, labels[row] = row % classes;
  treadle_dataset *dataset = NULL;
  CHECK_OK(context, treadle_dataset_from_csr(context, ROWS, COLUMNS, starts, columns, values, labels, &dataset));
  return dataset;
}

static bool count_down(void *calls_left, const char *stage, double fraction) {
  (void)stage, (void)fraction;
  return --*(int *)calls_left != 0;
}

static bool squared_loss(void *calls_left, int64_t count, const double *scores, const double *labels, double *values,
                         double *slopes) {
  for (int64_t i = 0; i < count; i++) {
    values[i] = (scores[i] - labels[i]) * (scores[i] - labels[i]);
    slopes[i] = 2 * (scores[i] - labels[i]);
  }
  return !calls_left || --*(int *)calls_left != 0;
}

static void add_first_objective(void *sum, const treadle_iteration *now) {
  if (now->iteration == 0) *(double *)sum += now->objective;
}

static double objective_of_checkpoint(treadle_context *context, const treadle_dataset *dataset,
                                      treadle_train_options options) {
  treadle_model *start = NULL, *model = NULL;
  double objective = 0;
  CHECK_OK(context, treadle_model_read(context, PATH, &start));
  options.start = start, options.checkpoint = NULL, options.callback_data = NULL, options.most_iterations = 1;
  options.trace = add_first_objective, options.trace_data = &objective;
  CHECK_OK(context, treadle_train(context, dataset, &options, &model, NULL));
  treadle_model_destroy(start);
  treadle_model_destroy(model);
  return objective;
}

static void check_later_is_better(treadle_method method, int classes) {
  treadle_context *context = cpu_context(1);
  treadle_dataset *dataset = make_sample(context, classes);
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.solver = TREADLE_L2R_LR, options.method = method, options.scales = true, options.checkpoint = PATH;
  treadle_train_report report = TREADLE_TRAIN_REPORT_INIT;
  treadle_model *model = NULL;
  double last = INFINITY;
  for (int turn = 1;; turn++) {
    int calls_left = turn;
    remove(PATH);
    treadle_context_on_progress(context, count_down, &calls_left);
    treadle_status status = treadle_train(context, dataset, &options, &model, &report);
    treadle_context_on_progress(context, NULL, NULL);
    if (status == TREADLE_OK) break;
    CHECK(status == TREADLE_CANCELLED && calls_left == 0 && !strcmp(treadle_context_message(context), "cancelled"));
    CHECK_EQUAL(count_files(), turn > 1); /* the first call is for preparing */
    double objective = turn > 1 ? objective_of_checkpoint(context, dataset, options) : INFINITY;
    CHECK(objective <= last * (1 + 1e-6));
    last = objective;
  }
  CHECK(last < 1.01 * report.objective && count_files() == 0);
  treadle_model_destroy(model);
  treadle_dataset_destroy(dataset);
  treadle_context_destroy(context);
}

static void a_later_cancellation_keeps_more_work(void) {
  check_later_is_better(TREADLE_METHOD_NEWTON, MANY_CLASSES);
  check_later_is_better(TREADLE_METHOD_BUNDLE, 3);
}

/* Newton's method evaluates the loss at weights of zero before it takes those of the starting model. */
static void a_restart_that_its_loss_cancels_loses_nothing(void) {
  treadle_context *context = cpu_context(1);
  treadle_dataset *dataset = make_sample(context, 5);
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.loss = TREADLE_LOSS_CALLBACK, options.callback = squared_loss, options.checkpoint = PATH;
  options.gap = 1e-9, options.most_iterations = 1;
  treadle_model *start = NULL, *model = NULL;
  CHECK_OK(context, treadle_train(context, dataset, &options, &start, NULL));
  double saved = objective_of_checkpoint(context, dataset, options);
  options.start = start;
  for (int turn = 1; !model; turn++) {
    int calls_left = turn;
    options.callback_data = &calls_left;
    treadle_status status = treadle_train(context, dataset, &options, &model, NULL);
    CHECK(status == (calls_left > 0 ? TREADLE_OK : TREADLE_CANCELLED));
    CHECK(objective_of_checkpoint(context, dataset, options) <= saved * (1 + 1e-9));
  }
  treadle_model_destroy(start);
  treadle_model_destroy(model);
  treadle_dataset_destroy(dataset);
  treadle_context_destroy(context);
}

static void a_bad_path_or_interval_is_refused_at_once(void) {
  treadle_context *context = cpu_context(1);
  treadle_dataset *dataset = make_sample(context, 2);
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  treadle_model *model = NULL;
  options.checkpoint = "absent/saved";
  CHECK_STATUS(context, treadle_train(context, dataset, &options, &model, NULL), TREADLE_ERROR_FILE);
  const double intervals[] = {-1, NAN, INFINITY};
  for (size_t i = 0; i < sizeof intervals / sizeof *intervals; i++) {
    options.checkpoint_seconds = intervals[i];
    CHECK_STATUS(context, treadle_train_check(context, &options), TREADLE_ERROR_ARGUMENT);
  }
  treadle_dataset_destroy(dataset);
  treadle_context_destroy(context);
}

typedef struct {
  const treadle_model *start[2];
  treadle_status status[2];
  double objective[2];
} pair_of_ranks;

/* Only the first rank's path can be written. */
static void step_as_rank(treadle_context *context, int rank, void *data) {
  pair_of_ranks *pair = data;
  treadle_dataset *dataset = make_sample(context, 2);
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  treadle_train_report report = TREADLE_TRAIN_REPORT_INIT;
  treadle_model *model = NULL;
  options.solver = TREADLE_L2R_LR, options.gap = 1e-15, options.most_iterations = 1, options.start = pair->start[rank];
  options.checkpoint = rank == 0 ? PATH : "absent/saved";
  pair->status[rank] = treadle_train(context, dataset, &options, &model, &report);
  pair->objective[rank] = report.objective;
  treadle_model_destroy(model);
  treadle_dataset_destroy(dataset);
}

static void ranks_go_on_from_what_the_first_has_read(void) {
  treadle_context *context = cpu_context(1);
  treadle_model *older = NULL, *newer = NULL;
  run_as_ranks(2, "cpu", step_as_rank, &(pair_of_ranks){0});
  CHECK_OK(context, treadle_model_read(context, PATH, &older));
  run_as_ranks(2, "cpu", step_as_rank, &(pair_of_ranks){.start = {older, older}});
  CHECK_OK(context, treadle_model_read(context, PATH, &newer));
  pair_of_ranks alike = {.start = {older, older}}, unlike = {.start = {older, newer}}, lacking = {.start = {older}};
  run_as_ranks(2, "cpu", step_as_rank, &alike);
  run_as_ranks(2, "cpu", step_as_rank, &unlike);
  run_as_ranks(2, "cpu", step_as_rank, &lacking);
  for (int rank = 0; rank < 2; rank++) {
    CHECK(unlike.status[rank] == TREADLE_OK && lacking.status[rank] == TREADLE_ERROR_INPUT);
    CHECK_CLOSE(unlike.objective[rank], alike.objective[0], 0);
  }
  treadle_model_destroy(older);
  treadle_model_destroy(newer);
  treadle_context_destroy(context);
}

int main(void) {
  enter_scratch_folder();
  RUN(a_later_cancellation_keeps_more_work);
  RUN(a_restart_that_its_loss_cancels_loses_nothing);
  RUN(ranks_go_on_from_what_the_first_has_read);
  RUN(a_bad_path_or_interval_is_refused_at_once);
}
