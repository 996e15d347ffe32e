#include "train/metric_tally.h"

#include "backend/loss.h"
#include "base/error.h"
#include "base/memory.h"
#include "train/class_text.h"
#include "train/metric_order.h"
#include "train/predict_row.h"

#include <stdlib.h>

/* A one-class model counts as one of +1 and -1. */
static int label_of_class(const treadle_model *model, int place) {
  return model->labels ? model->labels[place] : 1 - 2 * place;
}

/* -1 if the model has no such class. */
static int class_with_label(const treadle_model *model, double label) {
  int found = -1;
  for (int place = 0; place < model->classes; place++) /* no early exit, which shuffled labels would mispredict */
    found = label_of_class(model, place) == label ? place : found;
  return found;
}

const char *const ROW_FAULTS[ROW_FAULT_COUNT] = {
    [FAULT_UNKNOWN_CLASS] = "the model has no class for the label",
    [FAULT_NEGATIVE_COUNT] = "a count cannot be negative, and one label is",
    [FAULT_MEAN_NOT_POSITIVE] = "it needs predictions above 0, and one is",
};

static metric_outcome log_loss_of_row(const treadle_model *model, double label, const double *decisions) {
  int place = class_with_label(model, label);
  if (place < 0) return metric_fault(ROW_FAULTS[FAULT_UNKNOWN_CLASS], label);
  return metric_of(surprise_at_class(model, decisions, place));
}

static metric_outcome deviance_of_row(const treadle_model *model, double count, double mean, double decision) {
  bool has_logarithm = model->kind.loss == TREADLE_LOSS_POISSON; /* which holds even where the mean underflows */
  if (count < 0) return metric_fault(ROW_FAULTS[FAULT_NEGATIVE_COUNT], count);
  if (!has_logarithm && mean <= 0) return metric_fault(ROW_FAULTS[FAULT_MEAN_NOT_POSITIVE], mean);
  if (count == 0) return metric_of(2 * mean);
  double log_mean = has_logarithm ? log_expected_count(decision) : log(mean);
  return metric_of(2 * (count * (log(count) - log_mean) + (mean - count)));
}

static bool is_mean_over_rows(treadle_metric_kind kind) {
  return kind == TREADLE_METRIC_MAE || kind == TREADLE_METRIC_LOG_LOSS || kind == TREADLE_METRIC_PINBALL ||
         kind == TREADLE_METRIC_DEVIANCE;
}

static metric_outcome term_of_row(const treadle_model *model, treadle_metric metric, const scored_rows *batch,
                                  int64_t row) {
  double label = batch->label[row], prediction = batch->prediction[row];
  const double *decisions = batch->decision + row * model->columns;
  switch (metric.kind) {
  case TREADLE_METRIC_LOG_LOSS: return log_loss_of_row(model, label, decisions);
  case TREADLE_METRIC_DEVIANCE: return deviance_of_row(model, label, prediction, decisions[0]);
  case TREADLE_METRIC_PINBALL:
    return metric_of(loss_at(TREADLE_LOSS_QUANTILE, prediction, label, metric.parameter, (kink_rule){0}).value);
  default: return metric_of(fabs(prediction - label));
  }
}

/* The first fault stays. */
static void add_term(metric_outcome *sum, metric_outcome term) {
  if (!sum->fault) *sum = term.fault ? term : metric_of(sum->value + term.value);
}

static void sum_terms(const treadle_model *model, treadle_metric metric, const scored_rows *batch,
                      metric_outcome *sum) {
  for (int64_t row = 0; row < batch->rows && !sum->fault; row++) add_term(sum, term_of_row(model, metric, batch, row));
}

static bool has_room_for_classes(const treadle_model *model, metric_tally *total) {
  if (!total->classes) total->classes = allocate_zeroed(model->classes, sizeof *total->classes);
  return total->classes != NULL;
}

static bool count_matches(const treadle_model *model, const scored_rows *batch, metric_tally *total) {
  if (!has_room_for_classes(model, total)) return false;
  for (int64_t row = 0; row < batch->rows; row++) {
    int labelled = class_with_label(model, batch->label[row]),
        predicted = class_with_label(model, batch->prediction[row]);
    if (labelled >= 0) total->classes[labelled].labelled++;
    total->classes[predicted].predicted++;
    total->classes[predicted].both += labelled == predicted;
  }
  return true;
}

static bool keep_scores(const treadle_model *model, const scored_rows *batch, metric_tally *total) {
  int64_t bytes = batch->rows * (int64_t)sizeof(double);
  if (!buffer_append(&total->labels, batch->label, bytes)) return false;
  if (scores_each_class(model)) return buffer_append(&total->scores, batch->decision, bytes * model->columns);
  for (int64_t row = 0; row < batch->rows; row++) {
    double score = rising_score(model, batch->decision + row * model->columns);
    if (!buffer_append(&total->scores, &score, sizeof score)) return false;
  }
  return true;
}

static bool keep_groups(const scored_rows *batch, metric_tally *total) {
  for (int64_t row = 0; row < batch->rows; row++) {
    int64_t group = batch->group ? batch->group[row] : 0;
    if (!buffer_append(&total->groups, &group, sizeof group)) return false;
  }
  return true;
}

bool metric_tally_add(const metric_plan *plan, metric_tally *total, const scored_rows *batch) {
  if (batch->rows == 0) return true;
  for (int64_t row = 0; row < batch->rows; row++) tally_row(&total->basic, batch->prediction[row], batch->label[row]);
  for (int i = 0; i < plan->count; i++)
    if (is_mean_over_rows(plan->metrics[i].kind)) sum_terms(plan->model, plan->metrics[i], batch, &total->sums[i]);
  return (!plan->counts_classes || count_matches(plan->model, batch, total)) &&
         (!plan->keeps_scores || keep_scores(plan->model, batch, total)) &&
         (!plan->keeps_groups || keep_groups(batch, total));
}

static bool absorb_matches(const treadle_model *model, metric_tally *total, class_matches *part) {
  if (!has_room_for_classes(model, total)) return false;
  for (int place = 0; place < model->classes; place++) {
    total->classes[place].labelled += part[place].labelled;
    total->classes[place].predicted += part[place].predicted;
    total->classes[place].both += part[place].both;
    part[place] = (class_matches){0};
  }
  return true;
}

static bool absorb_bytes(buffer *total, buffer *part) {
  bool fits = part->length == 0 || buffer_append(total, part->bytes, part->length);
  part->length = 0;
  return fits;
}

bool metric_tally_absorb(const metric_plan *plan, metric_tally *total, metric_tally *part) {
  tally_merge(&total->basic, &part->basic);
  part->basic = (tally){0};
  for (int i = 0; i < plan->count; i++) {
    add_term(&total->sums[i], part->sums[i]);
    part->sums[i] = metric_of(0);
  }
  return (!part->classes || absorb_matches(plan->model, total, part->classes)) &&
         absorb_bytes(&total->labels, &part->labels) && absorb_bytes(&total->scores, &part->scores) &&
         absorb_bytes(&total->groups, &part->groups);
}

/* The harmonic mean of recall and precision, weighted in a form that no beta overflows. */
static double f_score_of_class(class_matches counts, double beta) {
  if (counts.both == 0) return 0;
  double weight = 1 / (1 + beta * beta);
  return (double)counts.both / (weight * (double)counts.predicted + (1 - weight) * (double)counts.labelled);
}

static bool class_occurs(class_matches counts) { return counts.labelled > 0 || counts.predicted > 0; }

static metric_outcome f_score_of_model(const treadle_model *model, const class_matches *classes, double beta) {
  if (!scores_each_class(model)) {
    int positive = label_of_class(model, 0) > label_of_class(model, 1) ? 0 : 1;
    return class_occurs(classes[positive])
               ? metric_of(f_score_of_class(classes[positive], beta))
               : metric_fault("no label or prediction is the positive class,", label_of_class(model, positive));
  }
  double sum = 0, occurring = 0;
  for (int place = 0; place < model->classes; place++) {
    sum += f_score_of_class(classes[place], beta);
    occurring += class_occurs(classes[place]);
  }
  return metric_of(sum / occurring);
}

static treadle_status measure_metric(treadle_context *context, const metric_plan *plan, const metric_tally *total,
                                     int which, metric_outcome *outcome) {
  const treadle_model *model = plan->model;
  const kept_scores kept = {total->basic.rows, (const double *)total->labels.bytes, (const double *)total->scores.bytes,
                            (const int64_t *)total->groups.bytes};
  double rows = (double)total->basic.rows, parameter = plan->metrics[which].parameter;
  switch (plan->metrics[which].kind) {
  case TREADLE_METRIC_AUC: return measure_auc(context, model, &kept, outcome);
  case TREADLE_METRIC_NDCG: return measure_ndcg(context, &kept, parameter, outcome);
  case TREADLE_METRIC_ACCURACY: *outcome = metric_of((double)total->basic.correct / rows * 100); break;
  case TREADLE_METRIC_MSE: *outcome = metric_of(total->basic.squared_error / rows); break;
  case TREADLE_METRIC_F1: *outcome = f_score_of_model(model, total->classes, 1); break;
  case TREADLE_METRIC_F_BETA: *outcome = f_score_of_model(model, total->classes, parameter); break;
  default: *outcome = total->sums[which].fault ? total->sums[which] : metric_of(total->sums[which].value / rows);
  }
  return TREADLE_OK;
}

static double value_or_warning(treadle_context *context, const data_schema *schema, const char *name,
                               metric_outcome outcome) {
  if (isfinite(outcome.value)) return outcome.value;
  if (!outcome.fault)
    notify(context, TREADLE_WARNING, "%s is undefined: the scores or labels are so large that it overflows", name);
  else if (isnan(outcome.culprit))
    notify(context, TREADLE_WARNING, "%s is undefined: %s", name, outcome.fault);
  else if (schema->classes.count > 0)
    notify(context, TREADLE_WARNING, "%s is undefined: %s %s", name, outcome.fault,
           outcome.culprit == 0 ? "(one never seen in training)" : class_text(schema, (int)outcome.culprit).text);
  else
    notify(context, TREADLE_WARNING, "%s is undefined: %s %.10g", name, outcome.fault, outcome.culprit);
  return NAN;
}

treadle_status metric_tally_report(treadle_context *context, const metric_plan *plan, const metric_tally *total,
                                   treadle_predict_report *report) {
  tally_report(&total->basic, report);
  for (int i = 0; i < plan->count; i++) {
    metric_outcome outcome;
    TRY(measure_metric(context, plan, total, i, &outcome));
    report->measured[i].value =
        value_or_warning(context, &plan->model->schema, treadle_metric_name(plan->metrics[i].kind), outcome);
    report->measured[i].parameter = plan->metrics[i].parameter;
  }
  return TREADLE_OK;
}

void metric_tally_release(metric_tally *total) {
  free(total->classes);
  buffer_release(&total->labels);
  buffer_release(&total->scores);
  buffer_release(&total->groups);
  *total = (metric_tally){0};
}
