#include "train/totals.h"

#include "base/memory.h"

#include <stdlib.h>

double fit_tilt(const train_problem *problem, const column_fit *fit) {
  if (problem->options.loss != TREADLE_LOSS_ONE_CLASS) return 0;
  double total = 0;
  for (int64_t i = 0; i < problem->data->rows; i++) total += fit_row_cost(problem, fit, i);
  return fit->target.parameter * total;
}

double fit_least_loss(const train_problem *problem, const column_fit *fit) {
  if (problem->own) return -INFINITY;
  double total = 0;
  for (int64_t i = 0; problem->options.loss == TREADLE_LOSS_POISSON && i < problem->data->rows; i++) {
    double count = problem->labels[i];
    if (count > 0) total += fit_row_cost(problem, fit, i) * count * (1 - log(count));
  }
  return total;
}

double fit_score_scale(const train_problem *problem, const column_fit *fit, int threads) {
  const treadle_dataset *data = problem->data;
  double scale = 0;
  if (problem->options.loss == TREADLE_LOSS_ONE_CLASS) {
    scale = largest_row_squares(data, threads) * sqrt(fit_tilt(problem, fit));
  } else if (problem->options.loss == TREADLE_LOSS_NOVELTY) {
    scale = fit->target.parameter;
  } else if (problem->options.task == TREADLE_TASK_REGRESSION) {
    for (int64_t i = 0; i < data->rows; i++) scale += fabs(problem->labels[i]) / (double)data->rows;
  } else if (problem->class_margins) {
    for (int64_t k = 0; k < (int64_t)problem->fit_width * problem->fit_width; k++)
      scale = fmax(scale, problem->class_margins[k]);
  }
  return scale > 0 ? scale : 1;
}

double fit_slightest_class(const train_problem *problem, const column_fit *fit) {
  double *total = allocate_zeroed(problem->fit_width, sizeof *total), slightest = INFINITY;
  if (!total) return NAN;
  for (int64_t i = 0; i < problem->data->rows; i++) total[(int)problem->labels[i]] += fit_row_cost(problem, fit, i);
  for (int k = 0; k < problem->fit_width; k++)
    if (total[k] > 0) slightest = fmin(slightest, total[k]);
  free(total);
  return slightest;
}

double largest_row_squares(const treadle_dataset *data, int threads) {
  if (dataset_is_on_card(data)) return data->card_row_squares;
  double longest = 0;
#pragma omp parallel for num_threads((int)least(threads, data->block_count)) reduction(max : longest)
  for (int64_t b = 0; b < data->block_count; b++) {
    const row_block *block = &data->blocks[b];
    for (int64_t i = 0; i < block->rows; i++) {
      double squares = block->value ? 0 : (double)(block->start[i + 1] - block->start[i]);
      for (int64_t k = block->start[i]; block->value && k < block->start[i + 1]; k++)
        squares += block->value[k] * block->value[k];
      longest = fmax(longest, squares);
    }
  }
  return longest;
}
