/* What `predict` reports of a file, whose rows may lack labels or have been dropped. */
#ifndef TREADLE_TRAIN_PREDICT_SCORE_H
#define TREADLE_TRAIN_PREDICT_SCORE_H

#include "train/metric_tally.h"

/* Starts as zeros. */
typedef struct {
  int64_t rows, dropped_rows;
  int64_t unknown_labels; /* rows whose text label the model has never seen */
  metric_tally counts;    /* of the rows that have labels */
} prediction_score;

/* As their namesakes for a metric_tally. The batch's labels may be NULL. */
bool prediction_score_add(const metric_plan *plan, prediction_score *total, const scored_rows *batch, int64_t dropped);
bool prediction_score_absorb(const metric_plan *plan, prediction_score *total, prediction_score *part);
treadle_status prediction_score_report(treadle_context *context, const metric_plan *plan, const prediction_score *total,
                                       treadle_predict_report *report);

#endif
