#include "train/totals.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/ranks.h"
#include "base/threads.h"

#include <stdlib.h>

treadle_status fit_tilt(treadle_context *context, const train_problem *problem, const column_fit *fit, double *tilt) {
  *tilt = 0;
  if (problem->options.loss != TREADLE_LOSS_ONE_CLASS) return TREADLE_OK;
  for (int64_t i = 0; i < problem->data->rows; i++) *tilt += fit_row_cost(problem, fit, i);
  *tilt *= fit->target.parameter;
  return ranks_sum(context, tilt, 1);
}

treadle_status fit_least_loss(treadle_context *context, const train_problem *problem, const column_fit *fit,
                              double *loss) {
  *loss = problem->own ? -INFINITY : 0;
  if (problem->options.loss != TREADLE_LOSS_POISSON) return TREADLE_OK;
  for (int64_t i = 0; i < problem->data->rows; i++) {
    double count = problem->labels[i];
    if (count > 0) *loss += fit_row_cost(problem, fit, i) * count * (1 - log(count));
  }
  return ranks_sum(context, loss, 1);
}

treadle_status fit_score_scale(treadle_context *context, const train_problem *problem, const column_fit *fit,
                               double *scale) {
  *scale = 0;
  if (problem->options.loss == TREADLE_LOSS_ONE_CLASS) {
    double tilt = 0;
    TRY(fit_tilt(context, problem, fit, &tilt));
    TRY(largest_row_squares(context, problem->data, scale));
    *scale *= sqrt(tilt);
  } else if (problem->options.loss == TREADLE_LOSS_NOVELTY) {
    *scale = fit->target.parameter;
  } else if (problem->options.task == TREADLE_TASK_REGRESSION) {
    for (int64_t i = 0; i < problem->data->rows; i++) *scale += fabs(problem->labels[i]) / (double)problem->all.rows;
    TRY(ranks_sum(context, scale, 1));
  } else if (problem->class_margins) {
    for (int64_t k = 0; k < (int64_t)problem->fit_width * problem->fit_width; k++)
      *scale = fmax(*scale, problem->class_margins[k]);
  }
  if (!(*scale > 0)) *scale = 1;
  return TREADLE_OK;
}

treadle_status fit_slightest_class(treadle_context *context, const train_problem *problem, const column_fit *fit,
                                   double *slightest) {
  double *total = allocate_zeroed(problem->fit_width, sizeof *total);
  if (!total) return OUT_OF_MEMORY(context);
  for (int64_t i = 0; i < problem->data->rows; i++) total[(int)problem->labels[i]] += fit_row_cost(problem, fit, i);
  treadle_status status = ranks_sum(context, total, problem->fit_width);
  *slightest = INFINITY;
  for (int k = 0; k < problem->fit_width; k++)
    if (total[k] > 0) *slightest = fmin(*slightest, total[k]);
  free(total);
  return status;
}

treadle_status largest_row_squares(treadle_context *context, const treadle_dataset *data, double *largest) {
  double longest = data->card_row_squares;
#pragma omp parallel for num_threads(threads_for(context->threads, data->block_count, 1)) reduction(max : longest)
  for (int64_t b = 0; b < data->block_count; b++) {
    const row_block *block = &data->blocks[b];
    for (int64_t i = 0; i < block->rows; i++) {
      double squares = block->value ? 0 : (double)(block->start[i + 1] - block->start[i]);
      for (int64_t k = block->start[i]; block->value && k < block->start[i + 1]; k++)
        squares += block->value[k] * block->value[k];
      longest = fmax(longest, squares);
    }
  }
  *largest = longest;
  return ranks_max(context, largest, 1);
}
