/* A linear model, laid out as in LIBLINEAR's file. */
#ifndef TREADLE_DATA_MODEL_H
#define TREADLE_DATA_MODEL_H

#include "data/losses.h"
#include "data/schema.h"

/* What a model was trained for. */
typedef struct {
  treadle_solver solver; /* TREADLE_NO_SOLVER if LIBLINEAR could not have trained it */
  treadle_task task;
  treadle_loss loss;
  double loss_parameter; /* 0 if the loss has none; it is not stored with a model of LIBLINEAR's */
  double l1_ratio;
} model_kind;

struct treadle_model {
  model_kind kind;
  int classes;
  int *labels; /* NULL unless it classifies */
  int columns; /* 1 for two classes, unless the loss ties them; else one for each class */
  int64_t features;
  double bias;
  double rho;         /* the threshold of a one-class or ROC-area model, which its scores have taken off */
  double *weights;    /* model_rows() rows of `columns` */
  data_schema schema; /* of the training data */
};

static inline int64_t model_rows(const treadle_model *model) { return model->features + (model->bias >= 0); }

static inline int model_columns_for(treadle_loss loss, int classes) {
  return classes == 2 && !loss_ties_classes(loss) ? 1 : classes;
}

static inline bool model_keeps_rho(model_kind kind) {
  return kind.task == TREADLE_TASK_ONE_CLASS || kind.loss == TREADLE_LOSS_ROC_AREA;
}

/* The solver must be one of LIBLINEAR's. */
model_kind model_kind_of_solver(treadle_solver solver);

/* A model with zero weights and, if it classifies, room for labels. Without labels it has 2 classes. */
treadle_status model_create(treadle_context *context, model_kind kind, int classes, int64_t features, double bias,
                            treadle_model **model);

#endif
