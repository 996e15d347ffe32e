/* What only a caller in C can see of the metrics. tests/python/test_metrics.py checks their values. */
#include "files.h"
#include "train/metric_tally.h"

#include <stddef.h>

static treadle_context *context;

static treadle_model *model_of_loss(treadle_task task, treadle_loss loss) {
  treadle_model *model = NULL;
  CHECK_OK(context, model_create(context, (model_kind){TREADLE_NO_SOLVER, task, loss, 0, 0}, 2, 1, -1, &model));
  return model;
}

static void measures_batches_that_come_from_no_file(void) {
  treadle_model *model = model_of_loss(TREADLE_TASK_RANKING, TREADLE_LOSS_RANKING);
  const treadle_metric metrics[] = {{TREADLE_METRIC_NDCG, 0}, {TREADLE_METRIC_AUC, 0}, {TREADLE_METRIC_MAE, 0}};
  const double labels[] = {1, 0, 0, 1}, scores[] = {4, 3, 2, 1};
  const int64_t groups[] = {7, 9, 7, 9};
  metric_plan plan;
  metric_tally total = {0}, part = {0};
  CHECK_OK(context, metric_plan_make(context, model, metrics, 3, &plan));
  for (int first = 0; first < 4; first += 2) {
    CHECK(metric_tally_add(&plan, &part,
                           &(scored_rows){2, labels + first, scores + first, scores + first, groups + first}));
    CHECK(metric_tally_absorb(&plan, &total, &part));
  }
  treadle_predict_report report = TREADLE_PREDICT_REPORT_INIT;
  CHECK_OK(context, metric_tally_report(context, &plan, &total, &report));
  CHECK_CLOSE(report.measured[0].value, (1 + 1 / log2(3)) / 2, 1e-15);
  CHECK_CLOSE(report.measured[1].value, 0.5, 0);
  CHECK_CLOSE(report.measured[2].value, 2, 0);
  metric_tally_release(&total);
  metric_tally_release(&part);
  treadle_model_destroy(model);
}

static void check_refused(const treadle_model *model, const treadle_metric *metrics, int count, const char *cause) {
  treadle_predict_options options = TREADLE_PREDICT_OPTIONS_INIT;
  options.metrics = metrics;
  options.metric_count = count;
  CHECK_STATUS(context, treadle_predict_file(context, model, "absent", "output", &options, NULL),
               TREADLE_ERROR_ARGUMENT);
  CHECK_CONTAINS(treadle_context_message(context), cause);
}

static void refuses_bad_lists(void) {
  treadle_model *model = model_of_loss(TREADLE_TASK_ONE_CLASS, TREADLE_LOSS_NOVELTY);
  const treadle_metric auc = {TREADLE_METRIC_AUC, 0};
  check_refused(model, NULL, 1, "array");
  check_refused(model, &auc, -1, "array");
  check_refused(model, &auc, TREADLE_MOST_METRICS + 1, "array");
  check_refused(model, &(treadle_metric){0, 0}, 1, "numbered 0");
  check_refused(model, &(treadle_metric){99, 0}, 1, "numbered 99");
  check_refused(model, &(treadle_metric){TREADLE_METRIC_F_BETA, NAN}, 1, "beta");
  check_refused(model, &(treadle_metric){TREADLE_METRIC_NDCG, -1}, 1, "places");
  treadle_model_destroy(model);
}

/* An older program's struct ends with padding after `probabilities`, which may hold anything. */
static void ignores_what_older_options_lack(void) {
  treadle_model *model = model_of_loss(TREADLE_TASK_REGRESSION, TREADLE_LOSS_POISSON);
  treadle_predict_options options;
  memset(&options, 1, sizeof options);
  options.size = 2 * sizeof(size_t);
  options.probabilities = false;
  CHECK_OK(context, treadle_predict_file(context, model, pipe_text("1 1:1\n"), "output", &options, NULL));
  check_file_holds("output", "1\n");
  treadle_model_destroy(model);
}

int main(void) {
  enter_scratch_folder();
  context = cpu_context(2);
  RUN(measures_batches_that_come_from_no_file);
  RUN(refuses_bad_lists);
  RUN(ignores_what_older_options_lack);
  treadle_context_destroy(context);
  return 0;
}
