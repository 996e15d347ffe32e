/* Measures predictions against labels, a batch of rows at a time and from any source. Threads may each fill a tally of
 * their own. The result then depends on the batches and on the order of absorbing them, but not on the threads. */
#ifndef TREADLE_TRAIN_METRIC_TALLY_H
#define TREADLE_TRAIN_METRIC_TALLY_H

#include "io/buffer.h"
#include "train/metric_plan.h"
#include "train/predict_tally.h"

typedef struct {
  int64_t rows;
  const double *label, *prediction;
  const double *decision; /* for each row, one for each column of the plan's model, in the order of its labels */
  const int64_t *group;   /* NULL puts all in group 0 */
} scored_rows;

/* How many rows have a class as their label, as their prediction, and as both. */
typedef struct {
  int64_t labelled, predicted, both;
} class_matches;

/* Starts as all zeros. Beyond the first member, it holds only what the plan needs. */
typedef struct {
  tally basic;
  metric_outcome sums[TREADLE_MOST_METRICS]; /* for the metrics that are means over the rows */
  class_matches *classes;
  buffer labels, scores, groups; /* of every row, for the metrics that sort */
} metric_tally;

/* The faults that those sums can have. Ranks name them to each other by number. */
enum { FAULT_UNKNOWN_CLASS, FAULT_NEGATIVE_COUNT, FAULT_MEAN_NOT_POSITIVE, ROW_FAULT_COUNT };
extern const char *const ROW_FAULTS[ROW_FAULT_COUNT];

/* These two give false when memory runs out. Absorbing leaves `part` empty, for another batch. */
bool metric_tally_add(const metric_plan *plan, metric_tally *total, const scored_rows *batch);
bool metric_tally_absorb(const metric_plan *plan, metric_tally *total, metric_tally *part);

/* Fills in all but the device, and warns of each metric that is undefined. There must be a row. */
treadle_status metric_tally_report(treadle_context *context, const metric_plan *plan, const metric_tally *total,
                                   treadle_predict_report *report);

void metric_tally_release(metric_tally *total);

#endif
