/* Sums run in the row's order with the bias last, as LIBLINEAR's do, so that both round alike. */
#include "train/predict_row.h"

#include "backend/loss.h"
#include "base/integers.h"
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

static void sum_listed_features(const treadle_model *model, int64_t entries, const int32_t *column_of,
                                const double *values, double *sums) {
  for (int column = 0; column < model->columns; column++) sums[column] = 0;
  for (int64_t first = 0; first < entries; first += PLACE_BATCH) {
    int32_t rows[PLACE_BATCH];
    int64_t count = least(PLACE_BATCH, entries - first);
    numbering_place_all(&model->used, count, column_of + first, rows);
    for (int64_t i = 0; i < count; i++)
      if (rows[i] < model->features) add_feature(model, rows[i], values ? values[first + i] : 1, sums);
  }
}

static int first_largest(const double *scores, int count) {
  int best = 0;
  for (int i = 1; i < count; i++)
    if (scores[i] > scores[best]) best = i;
  return best;
}

/* With two classes, LIBLINEAR looks only at the first column, even where there are two. */
static bool compares_columns(const treadle_model *model) {
  return model->classes != 2 || (model->columns == 2 && model->kind.solver == TREADLE_NO_SOLVER);
}

double rising_score(const treadle_model *model, const double *scores) {
  if (!model->labels) return scores[0];
  double lead_of_first = compares_columns(model) ? scores[0] - scores[1] : scores[0];
  return model->labels[0] > model->labels[1] ? lead_of_first : -lead_of_first;
}

double log_expected_count(double score) {
  const double highest = 300; /* beyond any count, and low enough that squared errors can be summed */
  return score > highest ? highest : score;
}

double predict_from_sums(const treadle_model *model, double *scores) {
  scores[0] -= model->rho;
  if (model->kind.task == TREADLE_TASK_ONE_CLASS) return scores[0] > 0 ? 1 : -1;
  if (model->kind.loss == TREADLE_LOSS_POISSON) return exp(log_expected_count(scores[0]));
  if (!model->labels) return scores[0];
  if (compares_columns(model)) return model->labels[first_largest(scores, model->classes)];
  return model->labels[scores[0] > 0 ? 0 : 1];
}

double treadle_predict_row(const treadle_model *model, int64_t entries, const int32_t *column_of, const double *values,
                           double *scores) {
  if (model_is_sparse(model))
    sum_listed_features(model, entries, column_of, values, scores);
  else if (model->columns == 1)
    scores[0] = sum_one_column(model, entries, column_of, values);
  else
    sum_all_columns(model, entries, column_of, values, scores);
  if (model->bias >= 0) add_feature(model, model->features, model->bias, scores);
  return predict_from_sums(model, scores);
}

static double sigmoid(double score) { return 1 / (1 + exp(-score)); }

/* Far below zero the sigmoids would all underflow. There they are exponentials, whose ratios survive a shift. */
static double clear_of_underflow(double score, double largest) {
  const double underflow_score = -700, safe_score = -50;
  return largest < underflow_score ? score - largest + safe_score : score;
}

/* Each class's sigmoid, divided by their sum. */
static void share_among_classes(const double *scores, int classes, double *probabilities) {
  double largest = scores[first_largest(scores, classes)], sum = 0;
  for (int i = 0; i < classes; i++) {
    probabilities[i] = sigmoid(clear_of_underflow(scores[i], largest));
    sum += probabilities[i];
  }
  for (int i = 0; i < classes; i++) probabilities[i] /= sum;
}

/* The comparison keeps a score that has overflowed from giving NaN. */
static double shortfall(double score, double largest) { return score == largest ? 0 : largest - score; }

static void softmax_of_scores(const double *scores, int classes, double *probabilities) {
  double largest = scores[first_largest(scores, classes)], sum = 0;
  for (int i = 0; i < classes; i++) {
    probabilities[i] = exp(-shortfall(scores[i], largest));
    sum += probabilities[i];
  }
  for (int i = 0; i < classes; i++) probabilities[i] /= sum;
}

static double softmax_surprise(const double *scores, int classes, int place) {
  int best = first_largest(scores, classes);
  double others = 0;
  for (int i = 0; i < classes; i++)
    if (i != best) others += exp(-shortfall(scores[i], scores[best]));
  return shortfall(scores[place], scores[best]) + log1p(others);
}

bool treadle_predict_probabilities(const treadle_model *model, const double *scores, double *probabilities) {
  if (!treadle_model_has_probabilities(model)) return false;
  if (model->kind.loss == TREADLE_LOSS_SOFTMAX) {
    softmax_of_scores(scores, model->classes, probabilities);
  } else if (model->classes == 2) {
    probabilities[0] = sigmoid(scores[0]);
    probabilities[1] = 1 - probabilities[0];
  } else {
    share_among_classes(scores, model->classes, probabilities);
  }
  return true;
}

double surprise_at_class(const treadle_model *model, const double *scores, int place) {
  if (model->kind.loss == TREADLE_LOSS_SOFTMAX) return softmax_surprise(scores, model->classes, place);
  if (model->classes == 2) return soft_ramp(place == 0 ? -scores[0] : scores[0]).value;
  double largest = scores[first_largest(scores, model->classes)], others = 0;
  for (int i = 0; i < model->classes; i++)
    if (i != place) others += sigmoid(clear_of_underflow(scores[i], largest));
  double log_own = -soft_ramp(-clear_of_underflow(scores[place], largest)).value;
  return soft_ramp(log(others) - log_own).value;
}
