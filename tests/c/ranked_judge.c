#include "ranked_judge.h"

#include "base/compensated.h"
#include "check.h"

#include <stdlib.h>

static double over_all_pairs(const ranked_task *task, const double *score) {
  compensated sum = {0};
  int64_t pairs = 0;
  for (int64_t i = 0; i < task->rows; i++)
    for (int64_t j = 0; task->label[i] > 0 && j < task->rows; j++) {
      if (task->label[i] <= task->label[j] || (task->group && task->group[i] != task->group[j])) continue;
      double excess = 1 - (score[i] - score[j]);
      if (excess > 0) compensated_add(&sum, excess);
      pairs++;
    }
  return task->cost * (double)task->rows * compensated_value(sum) / (double)pairs;
}

static int compare_descending(const void *first, const void *second) {
  double a = *(const double *)first, b = *(const double *)second;
  return (a < b) - (a > b);
}

/* Item k is the most that can be gained by getting k rows of the class wrong. */
static double *best_gains(const ranked_task *task, const double *score, bool positive, int64_t *count) {
  double *gain = calloc((size_t)task->rows + 1, sizeof *gain);
  CHECK(gain);
  *count = 0;
  for (int64_t i = 0; i < task->rows; i++)
    if ((task->label[i] > 0) == positive) gain[++*count] = positive ? -score[i] : score[i];
  qsort(gain + 1, (size_t)*count, sizeof *gain, compare_descending);
  for (int64_t k = 0; k < *count; k++) gain[k + 1] += gain[k];
  return gain;
}

static double over_all_tables(const ranked_task *task, const double *score) {
  int64_t positives = 0, negatives = 0;
  double *of_positives = best_gains(task, score, true, &positives);
  double *of_negatives = best_gains(task, score, false, &negatives);
  double worst = -INFINITY, weight = task->beta * task->beta;
  for (int64_t found = 0; found <= positives; found++)
    for (int64_t mistaken = 0; mistaken <= negatives; mistaken++) {
      double f = 0;
      if (found > 0) {
        double precision = (double)found / (double)(found + mistaken), recall = (double)found / (double)positives;
        f = (1 + weight) * precision * recall / (weight * precision + recall);
      }
      double value = (double)task->rows * (1 - f) + of_positives[positives - found] + of_negatives[mistaken];
      if (value > worst) worst = value;
    }
  free(of_positives);
  free(of_negatives);
  return task->cost * worst;
}

double judge_ranked(const ranked_task *task, const double *score) {
  return task->loss == TREADLE_LOSS_F_BETA ? over_all_tables(task, score) : over_all_pairs(task, score);
}
