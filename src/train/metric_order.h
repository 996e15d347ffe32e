/* The metrics that depend on the order of all the scores. Tied rows count as the mean over their orders. */
#ifndef TREADLE_TRAIN_METRIC_ORDER_H
#define TREADLE_TRAIN_METRIC_ORDER_H

#include "train/metric_plan.h"

typedef struct {
  int64_t rows; /* at least 1 */
  const double *label;
  const double
      *score; /* for each row: one for each class if scores_each_class(), or else one that rises with the label */
  const int64_t *group; /* for NDCG, in any order */
} kept_scores;

/* With a score for each class, the mean over the classes that occur of each one's AUC against the rest. */
treadle_status measure_auc(treadle_context *context, const treadle_model *model, const kept_scores *kept,
                           metric_outcome *outcome);

/* The mean over the groups, of which only the first `places` count; 0 means all. */
treadle_status measure_ndcg(treadle_context *context, const kept_scores *kept, double places, metric_outcome *outcome);

#endif
