#include "train/predict_score.h"

#include "base/error.h"
#include "base/integers.h"
#include "train/class_text.h"

#include <inttypes.h>

bool prediction_score_add(const metric_plan *plan, prediction_score *total, const scored_rows *batch, int64_t dropped) {
  total->rows += batch->rows;
  total->dropped_rows += dropped;
  if (!batch->label) return true;
  if (plan->model->schema.classes.count > 0)
    for (int64_t row = 0; row < batch->rows; row++) total->unknown_labels += batch->label[row] == 0;
  return metric_tally_add(plan, &total->counts, batch);
}

bool prediction_score_absorb(const metric_plan *plan, prediction_score *total, prediction_score *part) {
  total->rows += part->rows;
  total->dropped_rows += part->dropped_rows;
  total->unknown_labels += part->unknown_labels;
  part->rows = part->dropped_rows = part->unknown_labels = 0;
  return metric_tally_absorb(plan, &total->counts, &part->counts);
}

/* With text labels, nothing in the data says which class that is. */
static void name_positive_class(treadle_context *context, const metric_plan *plan) {
  const treadle_model *model = plan->model;
  if (!plan->counts_classes || model->schema.classes.count == 0 || scores_each_class(model)) return;
  notify(context, TREADLE_NOTE, "the F-score is that of the class %s",
         class_text(&model->schema, (int)greatest(model->labels[0], model->labels[1])).text);
}

treadle_status prediction_score_report(treadle_context *context, const metric_plan *plan, const prediction_score *total,
                                       treadle_predict_report *report) {
  report->rows = total->rows;
  report->dropped_rows = total->dropped_rows;
  report->lacks_labels = total->counts.basic.rows == 0;
  if (report->lacks_labels) {
    report->mean_squared_error = report->squared_correlation = NAN;
    for (int i = 0; i < plan->count; i++) report->measured[i] = (treadle_measurement){NAN, plan->metrics[i].parameter};
    return TREADLE_OK;
  }
  if (total->unknown_labels > 0)
    notify(context, TREADLE_WARNING,
           "in %" PRId64 " of %" PRId64 " rows the label is not one of the model's classes: they count as mistakes",
           total->unknown_labels, total->rows);
  name_positive_class(context, plan);
  return metric_tally_report(context, plan, &total->counts, report);
}
