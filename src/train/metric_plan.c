#include "train/metric_plan.h"

#include "base/error.h"

static bool gives_labels(const treadle_model *model) {
  return model->kind.task == TREADLE_TASK_CLASSIFICATION || model->kind.task == TREADLE_TASK_ONE_CLASS;
}

static bool gives_numbers(const treadle_model *model) { return !gives_labels(model); }
static bool gives_one_score(const treadle_model *model) { return !scores_each_class(model); }

typedef struct {
  const char *name;
  bool (*suits)(const treadle_model *model); /* NULL if it suits all */
  const char *needs;
} metric_facts;

static const metric_facts METRICS[] = {
    [TREADLE_METRIC_ACCURACY] = {"accuracy", gives_labels, "a classifier"},
    [TREADLE_METRIC_MSE] = {"mse", gives_numbers, "a regression or ranking model"},
    [TREADLE_METRIC_MAE] = {"mae", gives_numbers, "a regression or ranking model"},
    [TREADLE_METRIC_AUC] = {"auc", NULL, NULL},
    [TREADLE_METRIC_F1] = {"f1", gives_labels, "a classifier"},
    [TREADLE_METRIC_F_BETA] = {"f-beta", gives_labels, "a classifier"},
    [TREADLE_METRIC_NDCG] = {"ndcg", gives_one_score, "one score for each row, and not one for each class"},
    [TREADLE_METRIC_LOG_LOSS] = {"log-loss", treadle_model_has_probabilities,
                                 "the probabilities of a logistic or softmax model"},
    [TREADLE_METRIC_PINBALL] = {"pinball", treadle_model_is_regression, "a regression model"},
    [TREADLE_METRIC_DEVIANCE] = {"deviance", treadle_model_is_regression, "a regression model"},
};

const char *treadle_metric_name(treadle_metric_kind kind) {
  return (size_t)kind < sizeof METRICS / sizeof *METRICS ? METRICS[kind].name : NULL;
}

bool metric_is_better(treadle_metric_kind kind, double score, double other) {
  bool is_error = kind == TREADLE_METRIC_MSE || kind == TREADLE_METRIC_MAE || kind == TREADLE_METRIC_LOG_LOSS ||
                  kind == TREADLE_METRIC_PINBALL || kind == TREADLE_METRIC_DEVIANCE;
  return isnan(other) ? !isnan(score) : is_error ? score < other : score > other;
}

int treadle_model_metrics(const treadle_model *model, treadle_metric metrics[TREADLE_MOST_METRICS]) {
  treadle_metric_kind kind;
  switch (model->kind.loss) {
  case TREADLE_LOSS_LOGISTIC:
  case TREADLE_LOSS_SOFTMAX: kind = TREADLE_METRIC_LOG_LOSS; break;
  case TREADLE_LOSS_QUANTILE: kind = TREADLE_METRIC_PINBALL; break;
  case TREADLE_LOSS_POISSON: kind = TREADLE_METRIC_DEVIANCE; break;
  case TREADLE_LOSS_ROC_AREA: kind = TREADLE_METRIC_AUC; break;
  case TREADLE_LOSS_RANKING: kind = TREADLE_METRIC_NDCG; break;
  case TREADLE_LOSS_F_BETA: kind = TREADLE_METRIC_F1; break;
  default: return 0;
  }
  metrics[0] = (treadle_metric){kind, 0};
  if (kind != TREADLE_METRIC_F1 || model->kind.loss_parameter == 1) return 1;
  metrics[1] = (treadle_metric){TREADLE_METRIC_F_BETA, 0};
  return 2;
}

static double usual_parameter_of(const model_kind *model, treadle_metric_kind kind) {
  if (kind == TREADLE_METRIC_F_BETA) return model->loss == TREADLE_LOSS_F_BETA ? model->loss_parameter : 1;
  if (kind == TREADLE_METRIC_PINBALL) return model->loss == TREADLE_LOSS_QUANTILE ? model->loss_parameter : 0.5;
  return 0;
}

/* What the metric takes, if its parameter is not that; otherwise NULL. */
static const char *parameter_wanted(treadle_metric metric) {
  double p = metric.parameter;
  if (p == 0) return NULL;
  switch (metric.kind) {
  case TREADLE_METRIC_F_BETA: return p > 0 && isfinite(p) ? NULL : "a beta above 0";
  case TREADLE_METRIC_NDCG: return p >= 1 && p == floor(p) ? NULL : "a whole number of places, 1 or more";
  case TREADLE_METRIC_PINBALL: return p > 0 && p < 1 ? NULL : "a quantile between 0 and 1";
  default: return "no parameter";
  }
}

static treadle_status check_metric(treadle_context *context, const treadle_model *model, treadle_metric metric) {
  if (!treadle_metric_name(metric.kind))
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "there is no metric numbered %d", (int)metric.kind);
  const metric_facts *facts = &METRICS[metric.kind];
  const char *wanted = parameter_wanted(metric);
  if (wanted)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the metric %s takes %s, but was given %g", facts->name, wanted,
                metric.parameter);
  if (facts->suits && !facts->suits(model))
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the metric %s does not suit this model (loss %s): it needs %s",
                facts->name, treadle_loss_name(model->kind.loss), facts->needs);
  return TREADLE_OK;
}

treadle_status metric_plan_make(treadle_context *context, const treadle_model *model, const treadle_metric *metrics,
                                int count, metric_plan *plan) {
  if (count < 0 || count > TREADLE_MOST_METRICS || (count > 0 && !metrics))
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the metrics must be an array of 0 to %d", TREADLE_MOST_METRICS);
  *plan = (metric_plan){.model = model, .count = count};
  for (int i = 0; i < count; i++) {
    treadle_metric metric = metrics[i];
    TRY(check_metric(context, model, metric));
    if (metric.parameter == 0) metric.parameter = usual_parameter_of(&model->kind, metric.kind);
    plan->metrics[i] = metric;
    plan->counts_classes |= metric.kind == TREADLE_METRIC_F1 || metric.kind == TREADLE_METRIC_F_BETA;
    plan->keeps_scores |= metric.kind == TREADLE_METRIC_AUC || metric.kind == TREADLE_METRIC_NDCG;
    plan->keeps_groups |= metric.kind == TREADLE_METRIC_NDCG;
  }
  return TREADLE_OK;
}
