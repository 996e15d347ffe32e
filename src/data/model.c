#include "data/model.h"

#include "base/error.h"
#include "base/memory.h"
#include "data/losses.h"
#include "data/solvers.h"

#include <inttypes.h>
#include <stdlib.h>

model_kind model_kind_of_solver(treadle_solver solver) {
  treadle_loss loss = solver_numbered(solver)->loss;
  return (model_kind){solver, loss_numbered(loss)->task, loss, 0, solver_is_l1(solver) ? 1 : 0};
}

treadle_status model_create(treadle_context *context, model_kind kind, int classes, int64_t features, double bias,
                            treadle_model **model) {
  *model = NULL;
  treadle_model *made = allocate(1, sizeof *made);
  if (!made) return OUT_OF_MEMORY(context);

  bool labelled = kind.task == TREADLE_TASK_CLASSIFICATION;
  *made = (treadle_model){.kind = kind, .classes = labelled ? classes : 2, .features = features, .bias = bias};
  made->columns = model_columns_for(kind.loss, made->classes);
  made->weights = allocate_zeroed(model_rows(made) * made->columns, sizeof *made->weights);
  if (labelled) made->labels = allocate_zeroed(classes, sizeof *made->labels);
  if (!made->weights || (labelled && !made->labels)) {
    double gigabytes = 1e-9 * (double)model_rows(made) * made->columns * sizeof *made->weights;
    treadle_model_destroy(made);
    return FAIL(context, TREADLE_ERROR_MEMORY,
                "out of memory: a model of %" PRId64 " features and %d classes takes %.3g GB", features,
                labelled ? classes : 1, gigabytes);
  }
  *model = made;
  return TREADLE_OK;
}

void treadle_model_destroy(treadle_model *model) {
  if (!model) return;
  schema_release(&model->schema);
  free(model->labels);
  free(model->weights);
  free(model->full_weights);
  numbering_release(&model->used);
  free(model);
}

bool treadle_model_is_regression(const treadle_model *model) { return model->kind.task == TREADLE_TASK_REGRESSION; }

bool treadle_model_has_probabilities(const treadle_model *model) {
  return model->kind.loss == TREADLE_LOSS_LOGISTIC || model->kind.loss == TREADLE_LOSS_SOFTMAX;
}

treadle_solver treadle_model_solver(const treadle_model *model) { return model->kind.solver; }
treadle_task treadle_model_task(const treadle_model *model) { return model->kind.task; }
treadle_loss treadle_model_loss(const treadle_model *model) { return model->kind.loss; }
double treadle_model_loss_parameter(const treadle_model *model) { return model->kind.loss_parameter; }
double treadle_model_l1_ratio(const treadle_model *model) { return model->kind.l1_ratio; }
int treadle_model_classes(const treadle_model *model) { return model->classes; }
const int *treadle_model_labels(const treadle_model *model) { return model->labels; }
int64_t treadle_model_features(const treadle_model *model) {
  return model_is_sparse(model) ? model->used.span : model->features;
}
int treadle_model_columns(const treadle_model *model) { return model->columns; }
double treadle_model_bias(const treadle_model *model) { return model->bias; }
double treadle_model_rho(const treadle_model *model) { return model->rho; }
