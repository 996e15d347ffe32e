/* A model from the caller's numbers. */
#include "base/error.h"
#include "base/memory.h"
#include "data/dataset.h"
#include "data/model.h"
#include "train/options.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define REFUSE(context, ...) FAIL(context, TREADLE_ERROR_ARGUMENT, "cannot assemble the model: " __VA_ARGS__)

static treadle_status check_parts(treadle_context *context, treadle_task task, const treadle_model_parts *parts) {
  if (task == TREADLE_TASK_OF_LOSS) return REFUSE(context, "a loss of the caller's needs a task");
  if (parts->features < 0 || parts->features > MOST_COLUMNS)
    return REFUSE(context, "it has %" PRId64 " features, but must have 0 to %" PRId64, parts->features, MOST_COLUMNS);
  if (!parts->weights) return REFUSE(context, "its weights are NULL");
  if (!isfinite(parts->rho)) return REFUSE(context, "its rho is not finite");
  if (task != TREADLE_TASK_CLASSIFICATION) return TREADLE_OK;
  if (parts->classes < 1 || parts->classes > MOST_CLASSES)
    return REFUSE(context, "it has %d classes, but must have 1 to %d", parts->classes, MOST_CLASSES);
  return parts->labels || parts->class_names ? TREADLE_OK : REFUSE(context, "its classes have no labels or names");
}

static treadle_status name_class(treadle_context *context, const char *name, int place, treadle_model *model) {
  if (!name || !*name) return REFUSE(context, "class %d has an empty name", place + 1);
  int64_t number = names_include(&model->schema.classes, name, (int64_t)strlen(name));
  model->labels[place] = (int)number + 1;
  return number < 0 ? OUT_OF_MEMORY(context) : TREADLE_OK;
}

static treadle_status take_classes(treadle_context *context, const treadle_model_parts *parts, treadle_model *model) {
  for (int k = 0; k < model->classes; k++) {
    if (parts->class_names)
      TRY(name_class(context, parts->class_names[k], k, model));
    else
      model->labels[k] = parts->labels[k];
    for (int before = 0; before < k; before++)
      if (model->labels[before] == model->labels[k])
        return REFUSE(context, "classes %d and %d are the same", before + 1, k + 1);
  }
  return TREADLE_OK;
}

static treadle_status fill(treadle_context *context, const treadle_model_parts *parts, treadle_model *model) {
  for (int64_t i = 0; i < model_rows(model) * model->columns; i++) {
    if (!isfinite(parts->weights[i])) return REFUSE(context, "weight %" PRId64 " is not finite", i + 1);
    model->weights[i] = parts->weights[i];
  }
  if (model_keeps_rho(model->kind)) model->rho = parts->rho;
  return model->labels ? take_classes(context, parts, model) : TREADLE_OK;
}

treadle_status treadle_model_assemble(treadle_context *context, const treadle_train_options *options,
                                      const treadle_model_parts *parts, treadle_model **model) {
  treadle_train_options taken;
  treadle_model_parts given = TREADLE_MODEL_PARTS_INIT;
  *model = NULL;
  copy_versioned(&given, parts);
  TRY(train_options_take(context, options, &taken));
  treadle_task task = loss_is_own(taken.loss) ? taken.task : loss_numbered(taken.loss)->task;
  TRY(check_parts(context, task, &given));
  model_kind kind = {taken.solver, task, taken.loss, taken.loss_parameter, taken.l1_ratio};
  double bias = taken.loss == TREADLE_LOSS_ONE_CLASS ? -1 : taken.bias;
  TRY(model_create(context, kind, given.classes, given.features, bias, model));
  treadle_status status = fill(context, &given, *model);
  if (status == TREADLE_OK) return status;
  treadle_model_destroy(*model);
  *model = NULL;
  return status;
}
