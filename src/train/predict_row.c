/* Sums run in the row's order with the bias last, as LIBLINEAR's do, so that both round alike. */
#include "train/predict_row.h"

#include "treadle/predict.h"

#include <math.h>

static inline bool model_has(const treadle_model *model, int32_t column) {
  return column >= 0 && column < model->features;
}

static double sum_one_column(const treadle_model *model, int64_t entries, const int32_t *column_of,
                             const double *values) {
  double sum = 0;
  for (int64_t i = 0; i < entries; i++)
    if (model_has(model, column_of[i])) sum += model->weights[column_of[i]] * (values ? values[i] : 1);
  return sum;
}

static void add_feature(const treadle_model *model, int64_t feature, double value, double *restrict sums) {
  const double *weights = model->weights + feature * model->columns;
  for (int column = 0; column < model->columns; column++) sums[column] += weights[column] * value;
}

static void sum_all_columns(const treadle_model *model, int64_t entries, const int32_t *column_of, const double *values,
                            double *sums) {
  for (int column = 0; column < model->columns; column++) sums[column] = 0;
  for (int64_t i = 0; i < entries; i++)
    if (model_has(model, column_of[i])) add_feature(model, column_of[i], values ? values[i] : 1, sums);
}

static int first_largest(const double *scores, int count) {
  int best = 0;
  for (int i = 1; i < count; i++)
    if (scores[i] > scores[best]) best = i;
  return best;
}

double predict_from_sums(const treadle_model *model, double *scores) {
  if (model->kind.solver == TREADLE_ONECLASS_SVM) {
    scores[0] -= model->rho;
    return scores[0] > 0 ? 1 : -1;
  }
  if (!model->labels) return scores[0];
  if (model->classes == 2) return model->labels[scores[0] > 0 ? 0 : 1]; /* even where there are two columns */
  return model->labels[first_largest(scores, model->classes)];
}

double treadle_predict_row(const treadle_model *model, int64_t entries, const int32_t *column_of, const double *values,
                           double *scores) {
  if (model->columns == 1)
    scores[0] = sum_one_column(model, entries, column_of, values);
  else
    sum_all_columns(model, entries, column_of, values, scores);
  if (model->bias >= 0) add_feature(model, model->features, model->bias, scores);
  return predict_from_sums(model, scores);
}

static double sigmoid(double score) { return 1 / (1 + exp(-score)); }

/* Each class's sigmoid, divided by their sum. */
static void share_among_classes(const double *scores, int classes, double *probabilities) {
  /* Far below zero the sigmoids would all underflow. There they are exponentials, whose ratios survive a shift. */
  const double underflow_score = -700, safe_score = -50;
  double largest = scores[first_largest(scores, classes)], sum = 0;
  for (int i = 0; i < classes; i++) {
    probabilities[i] = sigmoid(largest < underflow_score ? scores[i] - largest + safe_score : scores[i]);
    sum += probabilities[i];
  }
  for (int i = 0; i < classes; i++) probabilities[i] /= sum;
}

bool treadle_predict_probabilities(const treadle_model *model, const double *scores, double *probabilities) {
  if (!treadle_model_has_probabilities(model)) return false;
  if (model->classes == 2) {
    probabilities[0] = sigmoid(scores[0]);
    probabilities[1] = 1 - probabilities[0];
  } else {
    share_among_classes(scores, model->classes, probabilities);
  }
  return true;
}
