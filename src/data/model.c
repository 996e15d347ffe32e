#include "data/model.h"

#include "base/error.h"
#include "base/memory.h"
#include "data/solvers.h"

#include <inttypes.h>
#include <stdlib.h>

treadle_status model_create(treadle_context *context, treadle_solver solver, int classes, int64_t features, double bias,
                            treadle_model **model) {
  *model = NULL;
  const solver_facts *facts = solver_numbered(solver);
  if (!facts) return FAIL(context, TREADLE_ERROR_ARGUMENT, "unknown solver %d", (int)solver);
  treadle_model *made = allocate(1, sizeof *made);
  if (!made) return OUT_OF_MEMORY(context);

  bool labelled = facts->task == TASK_CLASSIFICATION;
  *made = (treadle_model){.solver = solver, .classes = labelled ? classes : 2, .features = features, .bias = bias};
  made->columns = model_columns_for(solver, made->classes);
  made->weights = allocate_zeroed(model_rows(made) * made->columns, sizeof *made->weights);
  if (labelled) made->labels = allocate_zeroed(classes, sizeof *made->labels);
  if (!made->weights || (labelled && !made->labels)) {
    double gigabytes = 1e-9 * (double)model_rows(made) * made->columns * sizeof *made->weights;
    treadle_model_destroy(made);
    return FAIL(context, TREADLE_ERROR_MEMORY,
                "out of memory: a model needs a weight for every index up to the largest, %" PRId64 ": %.3g GB",
                features, gigabytes);
  }
  *model = made;
  return TREADLE_OK;
}

void treadle_model_destroy(treadle_model *model) {
  if (!model) return;
  free(model->labels);
  free(model->weights);
  free(model);
}

bool treadle_model_is_regression(const treadle_model *model) {
  return solver_numbered(model->solver)->task == TASK_REGRESSION;
}

bool treadle_model_has_probabilities(const treadle_model *model) {
  return solver_numbered(model->solver)->has_probabilities;
}

treadle_solver treadle_model_solver(const treadle_model *model) { return model->solver; }
int treadle_model_classes(const treadle_model *model) { return model->classes; }
const int *treadle_model_labels(const treadle_model *model) { return model->labels; }
int64_t treadle_model_features(const treadle_model *model) { return model->features; }
int treadle_model_columns(const treadle_model *model) { return model->columns; }
double treadle_model_bias(const treadle_model *model) { return model->bias; }
const double *treadle_model_weights(const treadle_model *model) { return model->weights; }
