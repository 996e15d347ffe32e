/* What is to be measured of a model's predictions, and what that requires. */
#ifndef TREADLE_TRAIN_METRIC_PLAN_H
#define TREADLE_TRAIN_METRIC_PLAN_H

#include "data/model.h"
#include "treadle/predict.h"

#include <math.h>

typedef struct {
  const treadle_model *model; /* its kind and labels are read, but never its weights */
  int count;
  treadle_metric metrics[TREADLE_MOST_METRICS]; /* with the model's parameters filled in */
  bool counts_classes, keeps_scores, keeps_groups;
} metric_plan;

/* Refuses a metric that does not suit the model, or whose parameter is out of range. */
treadle_status metric_plan_make(treadle_context *context, const treadle_model *model, const treadle_metric *metrics,
                                int count, metric_plan *plan);

/* Whether the first score is strictly better. Any score is better than NaN. */
bool metric_is_better(treadle_metric_kind kind, double score, double other);

/* Whether each class has a score of its own, so that no one score orders the rows. */
static inline bool scores_each_class(const treadle_model *model) { return model->labels && model->classes != 2; }

/* A metric's value, or why it has none. */
typedef struct {
  double value;
  const char *fault; /* NULL if there is none */
  double culprit;    /* a number that ends the fault's sentence, unless it is NaN */
} metric_outcome;

static inline metric_outcome metric_of(double value) { return (metric_outcome){value, NULL, NAN}; }
static inline metric_outcome metric_fault(const char *why, double culprit) {
  return (metric_outcome){NAN, why, culprit};
}

#endif
