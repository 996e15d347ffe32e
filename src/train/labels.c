#include "train/labels.h"

#include "base/error.h"
#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

static treadle_status refuse_number(treadle_context *context, const treadle_dataset *data, sighting number,
                                    const char *noun, const char *cause) {
  return FAIL(context, TREADLE_ERROR_INPUT, "%s%s %" PRId64 ": %s %.15g %s", data->name ? data->name : "",
              data->name ? ": line" : "row", number.line, noun, number.value, cause);
}

static treadle_status refuse_label(treadle_context *context, const train_problem *problem, int64_t row,
                                   const char *cause) {
  sighting label = {problem->labels[row], dataset_line(problem->data, row)};
  return refuse_number(context, problem->data, label, "label", cause);
}

static treadle_status copy_labels(treadle_context *context, train_problem *problem) {
  const treadle_dataset *data = problem->data;
  bool is_ranking = problem->options.loss == TREADLE_LOSS_RANKING, grouped = is_ranking && data->blocks[0].group;
  problem->labels = allocate(data->rows, sizeof *problem->labels);
  if (grouped) problem->groups = allocate(data->rows, sizeof *problem->groups);
  if (!problem->labels || (grouped && !problem->groups)) return OUT_OF_MEMORY(context);
  for (const row_block *block = data->blocks; block < data->blocks + data->block_count; block++) {
    memcpy(problem->labels + block->first_row, block->label, (size_t)block->rows * sizeof *block->label);
    if (grouped) memcpy(problem->groups + block->first_row, block->group, (size_t)block->rows * sizeof *block->group);
  }
  if (is_ranking && !grouped)
    notify(context, TREADLE_NOTE, "the data have no qid, so all rows are ranked as one group");
  return TREADLE_OK;
}

static bool labels_are_signs(const train_problem *problem) {
  int64_t positives = 0, negatives = 0, rows = problem->data->rows;
  for (int64_t i = 0; i < rows; i++) positives += problem->labels[i] == 1, negatives += problem->labels[i] == -1;
  return positives > 0 && negatives > 0 && positives + negatives == rows;
}

static treadle_task settle_task(const train_problem *problem) {
  const treadle_train_options *options = &problem->options;
  if (!loss_is_own(options->loss)) return loss_numbered(options->loss)->task;
  if (options->task != TREADLE_TASK_OF_LOSS) return options->task;
  return labels_are_signs(problem) ? TREADLE_TASK_CLASSIFICATION : TREADLE_TASK_REGRESSION;
}

static treadle_status check_survey(treadle_context *context, const treadle_dataset *data, treadle_task task) {
  const char *too_large = "is too large to train on; scale the data";
  const number_survey *survey = &data->survey;
  if (fabs(survey->largest_value.value) > LARGEST_TRAINABLE)
    return refuse_number(context, data, survey->largest_value, "value", too_large);
  if (task == TREADLE_TASK_REGRESSION && fabs(survey->largest_label.value) > LARGEST_TRAINABLE)
    return refuse_number(context, data, survey->largest_label, "label", too_large);
  if (task == TREADLE_TASK_CLASSIFICATION && survey->non_class_label.line)
    return refuse_number(context, data, survey->non_class_label, "label",
                         "is not a class, which is a whole number of at most 32 bits; for regression use -s 11");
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
  int64_t rows = problem->data->rows, second = 0;
  while (second < rows && labels[second] == labels[0]) second++;
  if (second == rows) return refuse_label(context, problem, 0, "is the only class, but this loss needs two");
  for (int64_t i = second; i < rows; i++)
    if ((labels[i] != labels[0]) & (labels[i] != labels[second]))
      return refuse_label(context, problem, i, "is a third class, but this loss takes only two");
  return TREADLE_OK;
}

treadle_status labels_take(treadle_context *context, train_problem *problem) {
  treadle_loss loss = problem->options.loss;
  TRY(copy_labels(context, problem));
  problem->options.task = settle_task(problem);
  TRY(check_survey(context, problem->data, problem->options.task));
  if (loss == TREADLE_LOSS_ROC_AREA || loss == TREADLE_LOSS_F_BETA) return check_two_classes(context, problem);
  return loss == TREADLE_LOSS_POISSON ? check_counts(context, problem) : TREADLE_OK;
}
