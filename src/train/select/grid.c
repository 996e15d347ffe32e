#include "train/select/grid.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/ranks.h"
#include "base/threads.h"
#include "train/totals.h"

#include <float.h>
#include <stdlib.h>

#define LAST_COST 0x1p10
#define LAST_REGRESSION_COST 0x1p20
/* Hsia and Lin's: at the first cost the loss has fallen by a tenth at most. */
#define REGRESSION_SHARE (0.1 * 0.1 / 8)

typedef struct {
  double magnitude, loss_at_zero;
} label_sums;

static treadle_status sum_labels(treadle_context *context, const train_problem *problem, double parameter,
                                 label_sums *total) {
  double sums[2] = {0};
  for (int64_t i = 0; problem->options.task == TREADLE_TASK_REGRESSION && i < problem->data->rows; i++) {
    sums[0] += fabs(problem->labels[i]);
    sums[1] += squared_ramp(fabs(problem->labels[i]) - parameter).value;
  }
  TRY(ranks_sum(context, sums, 2));
  *total = (label_sums){sums[0], sums[1]};
  return TREADLE_OK;
}

/* Under an L2 penalty: a cost below which the weights only shrink in proportion (Chu, Ho, Tsai, Lin and Lin). */
static double cost_of_small_scores(const train_problem *problem, label_sums labels, double longest) {
  treadle_loss loss = problem->options.loss;
  double rows = (double)problem->all.rows, magnitude = labels.magnitude, loss_at_zero = labels.loss_at_zero;
  if (problem->options.task != TREADLE_TASK_REGRESSION)
    return 1 / ((loss == TREADLE_LOSS_LOGISTIC ? 1 : 2) * rows * longest);
  if (loss == TREADLE_LOSS_SQUARED || loss == TREADLE_LOSS_SQUARED_EPSILON_INSENSITIVE)
    return loss_at_zero > 0 ? REGRESSION_SHARE * loss_at_zero / (magnitude * magnitude * longest) : INFINITY;
  double score_scale = magnitude > 0 ? magnitude / rows : 1;
  if (problem->own) score_scale = fmin(1, score_scale);
  if (loss == TREADLE_LOSS_POISSON)
    score_scale = 1 / fmax(1, score_scale); /* its slopes grow with the labels instead */
  return score_scale / (2 * rows * longest);
}

/* At a cost of 1 and scores of 0. For the user's loss and those that tie the classes, it is only of the right size. */
static double slope_at_zero(const train_problem *problem, const loss_target *target, double label, double parameter) {
  treadle_loss loss = problem->options.loss;
  double y = target_y(*target, label), classes = problem->classes.count;
  if (loss_ties_classes(loss)) return (y > 0 ? 1 - classes : 1) / classes;
  return target_cost(*target, label) * (problem->own ? -y : loss_at(loss, 0, y, parameter, (kink_rule){0}).slope);
}

/* The gradient of this rank's losses for one column of the model, and after it that by the bias. */
static void gradient_at_zero(const train_problem *problem, int column, double parameter, double *gradient) {
  const treadle_dataset *data = problem->data;
  const double *row_weights = problem->options.row_weights;
  loss_target target = problem_pose_fit(problem, &problem->classes, column, 1).target;
  double slopes = 0;
  for (int64_t j = 0; j < data->columns; j++) gradient[j] = 0;
  for (const row_block *block = data->blocks; block < data->blocks + data->block_count; block++) {
    for (int64_t row = 0; row < block->rows; row++) {
      double slope = slope_at_zero(problem, &target, block->label[row], parameter);
      if (row_weights) slope *= row_weights[block->first_row + row];
      slopes += slope;
      for (int64_t entry = block->start[row]; entry < block->start[row + 1]; entry++)
        gradient[block->column[entry]] += slope * (block->value ? block->value[entry] : 1);
    }
  }
  gradient[data->columns] = problem->penalty.frees_bias ? 0 : slopes * fmax(0, problem->options.bias);
}

/* Under an L1 penalty: the cost at which the first weight leaves 0. */
static treadle_status cost_of_first_weight(treadle_context *context, const train_problem *problem, double parameter,
                                           double *cost) {
  int64_t length = problem->data->columns + 1;
  int columns = problem->model->columns, threads = threads_for(context->threads, columns, 1);
  double *gradients = allocate(threads * length, sizeof *gradients), steepest = 0;
  treadle_status status = gradients ? TREADLE_OK : OUT_OF_MEMORY(context);
  for (int first = 0; status == TREADLE_OK && first < columns; first += threads) {
    int count = (int)least(threads, columns - first);
#pragma omp parallel for num_threads(count)
    for (int k = 0; k < count; k++) gradient_at_zero(problem, first + k, parameter, gradients + k * length);
    for (int k = 0; status == TREADLE_OK && k < count; k++) status = ranks_sum(context, gradients + k * length, length);
    for (int64_t j = 0; j < count * length; j++) steepest = fmax(steepest, fabs(gradients[j]));
  }
  free(gradients);
  *cost = problem->penalty.l1 / steepest;
  return status;
}

/* Fills in the costs of a run that has its parameter. */
static treadle_status lay_costs(treadle_context *context, const train_problem *problem, double first_cost,
                                double longest, cost_run *run) {
  double last = problem->options.task == TREADLE_TASK_REGRESSION ? LAST_REGRESSION_COST : LAST_COST;
  if (first_cost == 0) {
    double bound = 0;
    label_sums labels;
    TRY(sum_labels(context, problem, run->parameter, &labels));
    if (problem->penalty.l1 > 0) TRY(cost_of_first_weight(context, problem, run->parameter, &bound));
    bound = fmax(bound, problem->penalty.l2 * cost_of_small_scores(problem, labels, longest));
    first_cost = exp2(logb(fmax(bound, DBL_MIN)));
  }
  run->first_cost = fmin(first_cost, last);
  while (ldexp(run->first_cost, run->count) <= last) run->count++;
  return TREADLE_OK;
}

/* From the widest down to 0, in twentieths of the largest label. */
static void lay_tubes(const train_problem *problem, double widest, search_grid *grid) {
  double largest = problem->all.largest_label;
  grid->runs = largest == 0 ? 1 : MOST_TUBES;
  if (widest > 0) grid->runs = (int)fmin(grid->runs, floor(widest / (largest / MOST_TUBES)) + 1);
  for (int i = 0; i < grid->runs; i++) grid->run[i].parameter = (grid->runs - 1 - i) * largest / MOST_TUBES;
}

treadle_status search_grid_make(treadle_context *context, const train_problem *problem,
                                const treadle_validate_options *options, bool tube_is_fixed, search_grid *grid) {
  *grid = (search_grid){.run = {{problem->options.loss_parameter, problem->options.cost}}, .runs = 1};
  if (!options->searches) {
    grid->points = grid->run[0].count = 1;
    return TREADLE_OK;
  }
  grid->searches_tube = loss_numbered(problem->options.loss)->range == PARAMETER_TUBE && !tube_is_fixed;
  if (grid->searches_tube) lay_tubes(problem, options->widest_tube, grid);
  double bias = fmax(0, problem->options.bias);
  double squares = 0;
  if (options->first_cost == 0) TRY(largest_row_squares(context, problem->data, &squares));
  for (cost_run *run = grid->run; run < grid->run + grid->runs; run++) {
    TRY(lay_costs(context, problem, options->first_cost, squares + bias * bias, run));
    grid->points += run->count;
  }
  return TREADLE_OK;
}
