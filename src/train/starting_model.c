#include "train/starting_model.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/ranks.h"
#include "data/schema_match.h"
#include "io/model_header.h"
#include "train/class_text.h"

#include <stdlib.h>

typedef struct {
  const treadle_model *start;
  treadle_model *model;
  int *place;             /* for each of the model's classes, its number in the starting model */
  feature_match features; /* from the model to the starting one */
} model_transfer;

#define REFUSE_START(context, ...) FAIL(context, TREADLE_ERROR_INPUT, "the starting model (--start) " __VA_ARGS__)

/* The place in `other` of a class of `owner`; -1 if it has no such class. */
static int place_of_class(const treadle_model *other, const treadle_model *owner, int own_place) {
  int label = owner->labels[own_place];
  if (!schema_match_label(&owner->schema, &other->schema, &label)) return -1;
  for (int k = 0; other->labels && k < other->classes; k++)
    if (other->labels[k] == label) return k;
  return -1;
}

static treadle_status match_classes(treadle_context *context, const model_transfer *transfer) {
  const treadle_model *start = transfer->start, *model = transfer->model;
  if (start->kind.task != model->kind.task)
    return REFUSE_START(context, "is for the task %s, but this fit is for %s", model_task_name(start->kind.task),
                        model_task_name(model->kind.task));
  for (int k = 0; k < model->classes; k++) {
    transfer->place[k] = model->labels ? place_of_class(start, model, k) : k;
    if (transfer->place[k] < 0)
      return REFUSE_START(context, "lacks class %s, which is in the data",
                          class_text(&model->schema, model->labels[k]).text);
  }
  for (int k = 0; start->labels && k < start->classes; k++)
    if (place_of_class(model, start, k) < 0)
      return REFUSE_START(context, "has class %s, which is not in the data",
                          class_text(&start->schema, start->labels[k]).text);
  return TREADLE_OK;
}

/* What a row of the starting model holds for a column of the other. Two classes may have a column each, or share one
 * that holds the lead of the first. */
static double matching_weight(const model_transfer *transfer, const double *row, int column) {
  int place = transfer->place[column];
  if (transfer->start->columns == 1) return (place == 0 ? row[0] : 0 - row[0]) / transfer->model->columns;
  return transfer->model->columns == 1 ? row[place] - row[1 - place] : row[place];
}

/* The solvers never see an empty column, so a weight that was put there would stay. Which are empty in data on a card
 * is not known until weights_clear_unseen(). */
static void transfer_features(const model_transfer *transfer, const column_magnitude *magnitudes,
                              const train_problem *problem) {
  const treadle_model *start = transfer->start, *model = transfer->model;
  for (int64_t feature = 0; feature < model->features; feature++) {
    int64_t same = matching_feature(&transfer->features, problem->compact ? problem->used.features[feature] : feature);
    int64_t place = same < 0 ? -1 : model_row_of_feature(start, (int32_t)same);
    if (place < 0) continue;
    const double *row = start->weights + place * start->columns;
    bool may_have_entries = magnitudes[feature].value > 0 || dataset_is_on_card(problem->data);
    for (int column = 0; may_have_entries && column < model->columns; column++)
      model->weights[feature * model->columns + column] =
          matching_weight(transfer, row, column) * scaled_column_divisor(problem->scaled, feature);
  }
}

/* It keeps what is added to every score. A threshold counts in that, unless the fit holds its own apart. */
static void transfer_bias(const model_transfer *transfer) {
  const treadle_model *start = transfer->start, *model = transfer->model;
  bool holds_rho_apart = model_keeps_rho(model->kind) && model->kind.loss != TREADLE_LOSS_ONE_CLASS;
  const double *row = start->weights + start->features * start->columns;
  for (int column = 0; model->bias > 0 && column < model->columns; column++) {
    double weight = start->bias > 0 ? matching_weight(transfer, row, column) * (start->bias / model->bias) : 0;
    if (start->rho != 0 && !holds_rho_apart) weight -= matching_weight(transfer, &start->rho, column) / model->bias;
    model->weights[model->features * model->columns + column] = weight;
  }
}

static treadle_status check_weights(treadle_context *context, const treadle_model *model) {
  for (int64_t i = 0; i < model_rows(model) * model->columns; i++)
    if (!(fabs(model->weights[i]) <= LARGEST_TRAINABLE))
      return REFUSE_START(context, "gives a weight of %g, which is too large to train from", model->weights[i]);
  return TREADLE_OK;
}

static treadle_status transfer_weights(treadle_context *context, const train_problem *problem,
                                       const model_transfer *transfer) {
  TRY(match_classes(context, transfer));
  column_magnitude *magnitudes = column_magnitudes(context, problem->data);
  if (!magnitudes) return OUT_OF_MEMORY(context);
  treadle_status status = ranks_max(context, &magnitudes->value, problem->data->columns);
  if (status == TREADLE_OK) transfer_features(transfer, magnitudes, problem);
  free(magnitudes);
  TRY(status);
  transfer_bias(transfer);
  /* A network's file system may show some ranks an older checkpoint. */
  TRY(ranks_copy_first(context, transfer->model->weights, model_rows(transfer->model) * transfer->model->columns,
                       TREADLE_DOUBLE));
  return check_weights(context, transfer->model);
}

treadle_status starting_model_take(treadle_context *context, train_problem *problem) {
  double holders = problem->options.start != NULL;
  TRY(ranks_sum(context, &holders, 1));
  if (holders > 0 && holders < ranks_count(context))
    return FAIL(
        context, TREADLE_ERROR_INPUT,
        "only %g of the %d ranks have a model to start from: the file of --restart must be where all can read it",
        holders, ranks_count(context));
  if (!problem->options.start) return TREADLE_OK;
  model_transfer transfer = {.start = problem->options.start,
                             .model = problem->model,
                             .place = allocate(problem->model->classes, sizeof(int))};
  bool fits =
      transfer.place && schema_match_features(&transfer.model->schema, &transfer.start->schema, &transfer.features);
  treadle_status status = fits ? transfer_weights(context, problem, &transfer) : OUT_OF_MEMORY(context);
  free(transfer.features.table);
  free(transfer.place);
  for (int k = 0; k < problem->fit_count; k++) problem->fits[k].is_warm = true;
  return status;
}
