#include "train/predict_tally.h"

#include <math.h>

void tally_merge(tally *total, const tally *part) {
  if (part->rows == 0) return;
  double share = (double)part->rows / (double)(total->rows + part->rows), weight = share * (double)total->rows;
  double prediction_step = part->prediction_mean - total->prediction_mean;
  double label_step = part->label_mean - total->label_mean;
  total->rows += part->rows;
  total->correct += part->correct;
  total->squared_error += part->squared_error;
  total->prediction_mean += share * prediction_step;
  total->label_mean += share * label_step;
  total->prediction_spread += part->prediction_spread + weight * prediction_step * prediction_step;
  total->label_spread += part->label_spread + weight * label_step * label_step;
  total->joint_spread += part->joint_spread + weight * prediction_step * label_step;
}

void tally_row(tally *total, double prediction, double label) {
  double error = prediction - label;
  tally_merge(total, &(tally){.rows = 1,
                              .correct = prediction == label,
                              .squared_error = error * error,
                              .prediction_mean = prediction,
                              .label_mean = label});
}

void tally_report(const tally *total, treadle_predict_report *report) {
  report->rows = total->rows;
  report->correct = total->correct;
  report->mean_squared_error = total->squared_error / (double)total->rows;
  report->squared_correlation = NAN;
  if (total->prediction_spread > 0 && total->label_spread > 0)
    report->squared_correlation =
        total->joint_spread / total->prediction_spread * (total->joint_spread / total->label_spread);
}
