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

bool predicts_labels(treadle_task task);

/* Whether a metric is printed anyway. Any other gets its line from print_measurement(). */
bool is_among_liblinear_lines(treadle_metric_kind kind, treadle_task task);
void print_measurement(FILE *stream, treadle_metric_kind kind, treadle_measurement measured);

/* Both give accuracy or squared error first, and then the chosen metrics. */
void print_scores(FILE *stream, treadle_task task, const metric_list *chosen, const treadle_predict_report *score);
void print_scores_as_json(treadle_task task, const metric_list *chosen, const treadle_predict_report *score);

#endif
