/* A model that LIBLINEAR could not have trained, recast as one that it could. */
#include "base/error.h"
#include "data/losses.h"
#include "io/model_write.h"
#include "io/tokens.h"

#include <math.h>
#include <string.h>

/* Solvers of one kind predict alike, so the choice among them only hints at the loss. */
static treadle_solver nearest_solver(model_kind kind) {
  const loss_facts *loss = loss_numbered(kind.loss);
  bool kinked = loss->smoothness == LOSS_KINKED;
  if (loss->solver != TREADLE_NO_SOLVER) return loss->solver;
  if (kind.loss == TREADLE_LOSS_SOFTMAX) return TREADLE_L2R_LR;
  if (kind.task == TREADLE_TASK_ONE_CLASS) return TREADLE_ONECLASS_SVM;
  if (kind.task == TREADLE_TASK_CLASSIFICATION) return kinked ? TREADLE_L2R_L1LOSS_SVC_DUAL : TREADLE_L2R_L2LOSS_SVC;
  return kinked ? TREADLE_L2R_L1LOSS_SVR_DUAL : TREADLE_L2R_L2LOSS_SVR;
}

/* LIBLINEAR's classifiers have no threshold but their bias. */
static void fold_threshold(treadle_context *context, double rho, treadle_model *model) {
  if (rho == 0) return;
  if (model->bias > 0 && isfinite(rho / model->bias)) {
    double *bias_weights = model->weights + model->features * model->columns;
    for (int column = 0; column < model->columns; column++) bias_weights[column] -= rho / model->bias;
    return;
  }
  notify(context, TREADLE_WARNING,
         "LIBLINEAR's format cannot hold the threshold, %g, without a bias (-B 1): the file ranks rows alike, but its "
         "predicted labels will differ",
         rho);
}

/* With two classes LIBLINEAR looks only at the first score, so that must be the first class's lead. Crammer-Singer's
 * two columns share it. */
static void copy_weights(const treadle_model *model, treadle_model *copy) {
  if (model->columns != 2) {
    memcpy(copy->weights, model->weights, (size_t)(model_rows(model) * model->columns) * sizeof *model->weights);
    return;
  }
  for (int64_t feature = 0; feature < model_rows(model); feature++) {
    const double *pair = model->weights + 2 * feature;
    double *row = copy->weights + feature * copy->columns;
    row[0] = pair[0] / copy->columns - pair[1] / copy->columns;
    if (copy->columns == 2) row[1] = -row[0];
  }
}

static void warn_of_changes(treadle_context *context, const treadle_model *model) {
  if (model->kind.loss == TREADLE_LOSS_POISSON)
    notify(context, TREADLE_WARNING,
           "in LIBLINEAR's format a Poisson model predicts the log of the mean, not the mean");
  if (model->kind.loss == TREADLE_LOSS_SOFTMAX && model->classes > 2)
    notify(
        context, TREADLE_WARNING,
        "in LIBLINEAR's format a softmax model predicts the same labels, but its probabilities (-b 1) will be wrong");
}

static treadle_status recast(treadle_context *context, const treadle_model *model, treadle_model **copy) {
  model_kind kind = model_kind_of_solver(nearest_solver(model->kind));
  TRY(model_create(context, kind, model->classes, model->features, model->bias, copy));
  copy_weights(model, *copy);
  if (model->labels) memcpy((*copy)->labels, model->labels, (size_t)model->classes * sizeof *model->labels);
  if (model_keeps_rho(kind))
    (*copy)->rho = model->rho;
  else
    fold_threshold(context, model->rho, *copy);
  warn_of_changes(context, model);
  return TREADLE_OK;
}

static void warn_of_lost_schema(treadle_context *context, const treadle_model *model) {
  const data_schema *schema = &model->schema;
  if (schema->zero_based)
    notify(context, TREADLE_WARNING,
           "LIBLINEAR's format cannot say that indices count from 0: add 1 to every index of the data that this model "
           "is to score");
  if (schema->column_count > 0 && !schema_is_plain(schema))
    notify(context, TREADLE_WARNING,
           "LIBLINEAR's format cannot hold the table's column names, label column, categories or rule for empty cells: "
           "the data that this model is to score must have the label first, then the features as numbers, in the "
           "order of training");
  if (model->labels && schema->classes.count > 0)
    notify(context, TREADLE_WARNING,
           "LIBLINEAR's format cannot hold text labels: the classes are numbered as they first appear, %s being 1",
           quote_text(schema_class_name(schema, 1)).text);
}

static treadle_status write_without_schema(treadle_context *context, const treadle_model *model, const char *path) {
  treadle_model bare = *model;
  bare.schema = (data_schema){0};
  return model_write_in_full(context, &bare, path);
}

treadle_status treadle_model_write_liblinear(treadle_context *context, const treadle_model *model, const char *path) {
  warn_of_lost_schema(context, model);
  if (model->kind.solver != TREADLE_NO_SOLVER) return write_without_schema(context, model, path);
  treadle_model *copy = NULL;
  TRY(recast(context, model, &copy));
  treadle_model numbered = *copy;
  numbered.used = model->used;
  treadle_status status = model_write_in_full(context, &numbered, path);
  treadle_model_destroy(copy);
  return status;
}
