/* LIBLINEAR's rules for classes, costs and tolerances. */
#include "train/problem.h"

#include "base/error.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DUAL_DEFAULT_TOLERANCE 0.1 /* LIBLINEAR's -e for solvers 1, 7 and 12 */

typedef struct {
  int label;
  int64_t rows;
  double cost;
} class_record;

typedef struct {
  class_record *record;
  int count, room;
} class_list;

static bool is_dual(treadle_solver solver) {
  return solver == TREADLE_L2R_LR_DUAL || solver == TREADLE_L2R_L2LOSS_SVC_DUAL ||
         solver == TREADLE_L2R_L2LOSS_SVR_DUAL;
}

static treadle_status refuse_number(treadle_context *context, const treadle_dataset *data, sighting number,
                                    const char *noun, const char *cause) {
  return FAIL(context, TREADLE_ERROR_INPUT, "%s%s %" PRId64 ": %s %.15g %s", data->name ? data->name : "",
              data->name ? ": line" : "row", number.line, noun, number.value, cause);
}

static treadle_status check_numbers(treadle_context *context, const treadle_dataset *data, treadle_loss loss) {
  const char *too_large = "is too large to train on; scale the data";
  const number_survey *survey = &data->survey;
  if (fabs(survey->largest_value.value) > LARGEST_TRAINABLE)
    return refuse_number(context, data, survey->largest_value, "value", too_large);
  if (loss == TREADLE_LOSS_SQUARED_EPSILON_INSENSITIVE && fabs(survey->largest_label.value) > LARGEST_TRAINABLE)
    return refuse_number(context, data, survey->largest_label, "label", too_large);
  if (loss != TREADLE_LOSS_SQUARED_EPSILON_INSENSITIVE && survey->non_class_label.line)
    return refuse_number(context, data, survey->non_class_label, "label",
                         "is not a class, which is a whole number of at most 32 bits; for regression use -s 11");
  return TREADLE_OK;
}

static class_record *find_class(const class_list *classes, int label) {
  class_record *found = NULL; /* no early exit: with shuffled labels, its branch would mostly be guessed wrong */
  for (int k = 0; k < classes->count; k++) found = classes->record[k].label == label ? &classes->record[k] : found;
  return found;
}

static class_record *add_class(class_list *classes, int label, double cost) {
  if (classes->count == classes->room) {
    int room = (int)least(2 * (int64_t)classes->room + 2, MOST_ROWS);
    class_record *grown = realloc(classes->record, (size_t)room * sizeof *grown);
    if (!grown) return NULL;
    classes->record = grown;
    classes->room = room;
  }
  classes->record[classes->count] = (class_record){label, 0, cost};
  return &classes->record[classes->count++];
}

/* In order of first appearance, except that +1 goes before -1 when those are the only two. */
static treadle_status list_classes(treadle_context *context, const train_problem *problem, class_list *classes) {
  for (int64_t i = 0; i < problem->data->rows; i++) {
    int label = (int)problem->labels[i];
    class_record *record = find_class(classes, label);
    if (!record) record = add_class(classes, label, problem->options.cost);
    if (!record) return OUT_OF_MEMORY(context);
    record->rows++;
  }
  class_record *record = classes->record;
  if (classes->count == 2 && record[0].label == -1 && record[1].label == 1) {
    class_record negative = record[0];
    record[0] = record[1];
    record[1] = negative;
  }
  if (classes->count == 1)
    notify(context, TREADLE_WARNING, "the data hold only one class, %d, which the model will always predict",
           record[0].label);
  return TREADLE_OK;
}

static void weigh_classes(treadle_context *context, const treadle_train_options *options, class_list *classes) {
  for (int64_t i = 0; i < options->class_weight_count; i++) {
    treadle_class_weight given = options->class_weights[i];
    class_record *record = find_class(classes, given.label);
    if (record)
      record->cost *= given.weight;
    else
      notify(context, TREADLE_WARNING, "class %d is given a weight, but is not in the data", given.label);
  }
}

/* `balance` is the share of the rows that are in the smaller class, by which LIBLINEAR scales its gradient rule. */
static column_fit start_fit(const treadle_train_options *options, loss_target target, double balance) {
  column_fit fit = {.target = target, .gap = options->gap, .gradient_fall = INFINITY};
  if (options->tolerance == 0) return fit;
  if (is_dual(options->solver))
    fit.gap *= fmin(1, options->tolerance / DUAL_DEFAULT_TOLERANCE);
  else
    fit.gradient_fall = options->tolerance * balance;
  return fit;
}

static treadle_status create_model(treadle_context *context, train_problem *problem, int classes) {
  const treadle_train_options *options = &problem->options;
  TRY(model_create(context, model_kind_of_solver(options->solver), classes, problem->data->columns, options->bias,
                   &problem->model));
  problem->fits = allocate(problem->model->columns, sizeof *problem->fits);
  return problem->fits ? TREADLE_OK : OUT_OF_MEMORY(context);
}

/* Two classes share a column and each has its own cost. With more, the rest always have the plain cost. */
static treadle_status pose_classification(treadle_context *context, train_problem *problem, class_list *classes) {
  TRY(list_classes(context, problem, classes));
  weigh_classes(context, &problem->options, classes);
  TRY(create_model(context, problem, classes->count));
  const class_record *record = classes->record;
  int64_t rows = problem->data->rows;
  for (int k = 0; k < classes->count; k++) problem->model->labels[k] = record[k].label;
  for (int k = 0; k < classes->count && k < problem->model->columns; k++) {
    loss_target target = {true, record[k].label, record[k].cost,
                          classes->count == 2 ? record[1].cost : problem->options.cost, 0};
    int64_t smaller = greatest(1, least(record[k].rows, rows - record[k].rows));
    problem->fits[k] = start_fit(&problem->options, target, (double)smaller / (double)rows);
  }
  return TREADLE_OK;
}

static treadle_status pose_regression(treadle_context *context, train_problem *problem) {
  const treadle_train_options *options = &problem->options;
  TRY(create_model(context, problem, 2));
  problem->fits[0] = start_fit(options, (loss_target){false, 0, options->cost, options->cost, options->tube}, 1);
  return TREADLE_OK;
}

treadle_status problem_create(treadle_context *context, const treadle_dataset *data,
                              const treadle_train_options *options, train_problem *problem) {
  *problem = (train_problem){.data = data};
  TRY(train_options_take(context, options, &problem->options));
  problem->loss = model_kind_of_solver(problem->options.solver).loss;
  TRY(check_numbers(context, data, problem->loss));

  problem->labels = allocate(data->rows, sizeof *problem->labels);
  if (!problem->labels) return OUT_OF_MEMORY(context);
  for (const row_block *block = data->blocks; block < data->blocks + data->block_count; block++)
    memcpy(problem->labels + block->first_row, block->label, (size_t)block->rows * sizeof *block->label);

  if (problem->loss == TREADLE_LOSS_SQUARED_EPSILON_INSENSITIVE) return pose_regression(context, problem);
  class_list classes = {0};
  treadle_status status = pose_classification(context, problem, &classes);
  free(classes.record);
  return status;
}

void train_problem_release(train_problem *problem) {
  free(problem->labels);
  free(problem->fits);
  treadle_model_destroy(problem->model);
}
