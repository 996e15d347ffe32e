/* How predictions compare with labels. Moments are kept about the running means (Chan, Golub and LeVeque), since
 * plain sums of squares cancel when the mean is large. */
#ifndef TREADLE_TRAIN_PREDICT_TALLY_H
#define TREADLE_TRAIN_PREDICT_TALLY_H

#include "treadle/predict.h"

/* Starts as all zeros. */
typedef struct {
  int64_t rows, correct;
  double squared_error;
  double prediction_mean, label_mean;
  double prediction_spread, label_spread, joint_spread; /* sums of products of deviations */
} tally;

void tally_row(tally *total, double prediction, double label);
void tally_merge(tally *total, const tally *part);

/* Fills in all but the device. There must be a row. */
void tally_report(const tally *total, treadle_predict_report *report);

#endif
