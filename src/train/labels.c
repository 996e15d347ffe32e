#include "train/labels.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/ranks.h"
#include "base/threads.h"
#include "io/file_error.h"
#include "train/class_text.h"

#include <inttypes.h>
#include <string.h>

enum { LABEL_GRAIN = 1 << 18 }; /* a huge page of them: clearing it is most of a copy's cost */

static treadle_status refuse_number(treadle_context *context, const treadle_dataset *data, sighting number,
                                    const char *noun, const char *cause) {
  return FAIL(context, TREADLE_ERROR_INPUT, "%s%s %" PRId64 ": %s %.15g %s", data->name ? data->name : "",
              data->name ? ": line" : "row", number.line, noun, number.value, cause);
}

static treadle_status refuse_label(treadle_context *context, const train_problem *problem, int64_t row,
                                   const char *cause) {
  const treadle_dataset *data = problem->data;
  sighting label = {problem->labels[row], dataset_line(data, row)};
  if (problem->schema->classes.count == 0) return refuse_number(context, data, label, "label", cause);
  return FAIL_AT_LINE(context, data->name, label.line, "label %s %s",
                      class_text(problem->schema, (int)label.value).text, cause);
}

static treadle_status copy_labels(treadle_context *context, train_problem *problem) {
  const treadle_dataset *data = problem->data;
  bool is_ranking = problem->options.loss == TREADLE_LOSS_RANKING, grouped = is_ranking && data->blocks[0].group;
  problem->labels = allocate(data->rows, sizeof *problem->labels);
  if (grouped) problem->groups = allocate(data->rows, sizeof *problem->groups);
  if (!problem->labels || (grouped && !problem->groups)) return OUT_OF_MEMORY(context);
#pragma omp parallel for num_threads(threads_for(context->threads, data->rows, LABEL_GRAIN))
  for (const row_block *block = data->blocks; block < data->blocks + data->block_count; block++) {
    memcpy(problem->labels + block->first_row, block->label, (size_t)block->rows * sizeof *block->label);
    if (grouped) memcpy(problem->groups + block->first_row, block->group, (size_t)block->rows * sizeof *block->group);
  }
  if (is_ranking && !grouped)
    notify(context, TREADLE_NOTE, "the data have no qid, so all rows are ranked as one group");
  return TREADLE_OK;
}

/* The first row from `row` on whose label is neither of the two, or the number of rows. */
static int64_t next_other_label(const train_problem *problem, int64_t row, double first, double second) {
  const double *labels = problem->labels;
  while (row < problem->data->rows && ((labels[row] == first) | (labels[row] == second))) row++;
  return row;
}

static int64_t row_of_second_label(const train_problem *problem) {
  return next_other_label(problem, 0, problem->labels[0], problem->labels[0]);
}

/* Sets the least and the greatest label, and whether those differ and are the only ones. */
static treadle_status span_labels(treadle_context *context, const train_problem *problem, double *low, double *high,
                                  bool *are_two) {
  double ends[] = {-INFINITY, -INFINITY};
  for (int64_t row = 0; row < problem->data->rows; row++) {
    ends[0] = fmax(ends[0], -problem->labels[row]);
    ends[1] = fmax(ends[1], problem->labels[row]);
  }
  TRY(ranks_max(context, ends, 2));
  *low = -ends[0], *high = ends[1];
  double has_others = next_other_label(problem, 0, *low, *high) < problem->data->rows;
  TRY(ranks_sum(context, &has_others, 1));
  *are_two = *low < *high && has_others == 0;
  return TREADLE_OK;
}

static treadle_status take_task_of_labels(treadle_context *context, train_problem *problem) {
  double low = 0, high = 0;
  bool are_two = false;
  TRY(span_labels(context, problem, &low, &high, &are_two));
  bool are_signs = are_two && low == -1 && high == 1;
  problem->options.task = are_signs ? TREADLE_TASK_CLASSIFICATION : TREADLE_TASK_REGRESSION;
  if (are_two && !are_signs)
    notify(
        context, TREADLE_NOTE,
        "the labels are all %g or %g, and the loss takes them as values to predict. If they are classes, give --task "
        "classification, which makes y -1 or +1",
        low, high);
  return TREADLE_OK;
}

static treadle_status settle_task(treadle_context *context, train_problem *problem) {
  treadle_train_options *options = &problem->options;
  if (!loss_is_own(options->loss))
    options->task = loss_numbered(options->loss)->task;
  else if (options->task == TREADLE_TASK_OF_LOSS && problem->schema->classes.count > 0)
    options->task = TREADLE_TASK_CLASSIFICATION;
  return options->task == TREADLE_TASK_OF_LOSS ? take_task_of_labels(context, problem) : TREADLE_OK;
}

/* Their numbers are only the order in which they came. Rows that were read to match others may have a 0. */
static treadle_status check_text_labels(treadle_context *context, const train_problem *problem) {
  treadle_task task = problem->options.task;
  if (task == TREADLE_TASK_REGRESSION || task == TREADLE_TASK_RANKING)
    return refuse_label(
        context, problem, 0,
        "is text, but this loss needs numbers: choose a loss for classes, or another column with --label");
  for (int64_t row = 0; row < problem->data->rows; row++)
    if (problem->labels[row] == 0)
      return FAIL_AT_LINE(context, problem->data->name, dataset_line(problem->data, row), "%s",
                          "the label is not a class of the data that these were read to match");
  return TREADLE_OK;
}

#define NOT_A_CLASS                                                                                                    \
  "is not a class, which is a whole number of at most 32 bits; to predict values, choose a loss for regression, such " \
  "as --loss squared"

static treadle_status check_survey(treadle_context *context, const treadle_dataset *data, treadle_task task) {
  const char *too_large = "is too large to train on; scale the data";
  const number_survey *survey = &data->survey;
  if (fabs(survey->largest_value.value) > LARGEST_TRAINABLE)
    return refuse_number(context, data, survey->largest_value, "value", too_large);
  if (task == TREADLE_TASK_REGRESSION && fabs(survey->largest_label.value) > LARGEST_TRAINABLE)
    return refuse_number(context, data, survey->largest_label, "label", too_large);
  if (task == TREADLE_TASK_CLASSIFICATION && survey->non_class_label.line)
    return refuse_number(context, data, survey->non_class_label, "label",
                         data->schema.column_count > 0 ? NOT_A_CLASS
                             "; or name the column of labels with --label, whose default is the first"
                                                       : NOT_A_CLASS);
  return TREADLE_OK;
}

static treadle_status check_counts(treadle_context *context, const train_problem *problem) {
  for (int64_t i = 0; i < problem->data->rows; i++)
    if (problem->labels[i] < 0)
      return refuse_label(context, problem, i, "is negative, but the Poisson loss is for counts");
  return TREADLE_OK;
}

static treadle_status check_two_classes(treadle_context *context, const train_problem *problem) {
  const double *labels = problem->labels;
  int64_t rows = problem->data->rows, second = row_of_second_label(problem);
  if (second == rows) return refuse_label(context, problem, 0, "is the only class, but this loss needs two");
  int64_t third = next_other_label(problem, second, labels[0], labels[second]);
  return third == rows ? TREADLE_OK
                       : refuse_label(context, problem, third, "is a third class, but this loss takes only two");
}

static treadle_status check_row_weights(treadle_context *context, const train_problem *problem) {
  const double *weights = problem->options.row_weights;
  double total = weights ? 0 : (double)problem->data->rows;
  for (int64_t i = 0; weights && i < problem->data->rows; i++) {
    if (!(weights[i] >= 0 && weights[i] <= LARGEST_TRAINABLE))
      return FAIL(context, TREADLE_ERROR_INPUT, "the weight of row %" PRId64 " is %g, but must be from 0 to %g",
                  problem->all.first_row + i + 1, weights[i], LARGEST_TRAINABLE);
    total += weights[i];
  }
  TRY(ranks_sum(context, &total, 1));
  return total > 0 ? TREADLE_OK : FAIL(context, TREADLE_ERROR_INPUT, "every row has a weight of 0");
}

treadle_status labels_take(treadle_context *context, train_problem *problem) {
  treadle_loss loss = problem->options.loss;
  TRY(copy_labels(context, problem));
  TRY(settle_task(context, problem));
  if (problem->schema->classes.count > 0 && problem->data->rows > 0) TRY(check_text_labels(context, problem));
  TRY(check_survey(context, problem->data, problem->options.task));
  TRY(check_row_weights(context, problem));
  if (loss == TREADLE_LOSS_ROC_AREA || loss == TREADLE_LOSS_F_BETA) return check_two_classes(context, problem);
  return loss == TREADLE_LOSS_POISSON ? check_counts(context, problem) : TREADLE_OK;
}
