/* The metrics of treadle predict: read from --metric, and printed. */
#ifndef TREADLE_CLI_PREDICT_METRICS_H
#define TREADLE_CLI_PREDICT_METRICS_H

#include "options.h"
#include "treadle/predict.h"

#include <stdio.h>

/* Start from {0}. */
typedef struct {
  treadle_metric metrics[TREADLE_MOST_METRICS];
  int count;
} metric_list;

value_reader read_metrics; /* onto the end of a metric_list, leaving out repeats */

/* Both give accuracy or squared error first, and then the chosen metrics. */
void print_scores(FILE *stream, treadle_task task, const metric_list *chosen, const treadle_predict_report *score);
void print_scores_as_json(treadle_task task, const metric_list *chosen, const treadle_predict_report *score);

#endif
