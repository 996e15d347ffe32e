/* A linear model, laid out as in LIBLINEAR's file. */
#ifndef TREADLE_DATA_MODEL_H
#define TREADLE_DATA_MODEL_H

#include "data/losses.h"
#include "data/numbering.h"
#include "data/schema.h"

/* Far more than any set of labels has. Past it the labels are surely values, and a fit for each would never end. */
enum { MOST_CLASSES = 1 << 16 };

/* That a model holds or its file spells out: half a terabyte of doubles. */
#define MOST_MODEL_WEIGHTS (INT64_C(1) << 36)

/* A model's file lists its features if it has more than this many, of which less than one in so many is in use. */
enum { SPARSE_FILE_FEATURES = 1 << 26, SPARSE_FILE_RATIO = 100 };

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
  int *labels;      /* NULL unless it classifies */
  int columns;      /* 1 for two classes, unless the loss ties them; else one for each class */
  int64_t features; /* that have a row of weights */
  double bias;
  double rho;         /* the threshold of a one-class or ROC-area model, which its scores have taken off */
  double *weights;    /* model_rows() rows of `columns` */
  data_schema schema; /* of the training data */

  feature_numbering used; /* of a sparse model: the features that its rows stand for */
  double *full_weights;   /* of a sparse model, once treadle_model_weights() has made them */
};

static inline int64_t model_rows(const treadle_model *model) { return model->features + (model->bias >= 0); }

static inline bool model_is_sparse(const treadle_model *model) { return model->used.features != NULL; }

/* With those that a sparse model leaves out. */
static inline int64_t model_full_rows(const treadle_model *model) {
  return treadle_model_features(model) + (model->bias >= 0);
}

/* From one of its own rows to that of the full array, and from a feature back; -1 if it has no row. */
int64_t model_feature_of_row(const treadle_model *model, int64_t row);
static inline int64_t model_row_of_feature(const treadle_model *model, int32_t feature) {
  int32_t row = model_is_sparse(model) ? numbering_place(&model->used, feature) : feature;
  return row >= 0 && row < model->features ? row : -1;
}

/* Turns `count` zeros into that stretch of a sparse model's full array. */
void model_spread_weights(const treadle_model *model, int64_t first, int64_t count, double *zeros);

static inline int model_columns_for(treadle_loss loss, int classes) {
  return classes == 2 && !loss_ties_classes(loss) ? 1 : classes;
}

static inline bool model_keeps_rho(model_kind kind) {
  return kind.task == TREADLE_TASK_ONE_CLASS || kind.loss == TREADLE_LOSS_ROC_AREA;
}

/* A one-class model predicts 1 or -1, which cannot be compared with text. */
static inline bool model_ignores_labels(const treadle_model *model) {
  return !model->labels && model->schema.classes.count > 0;
}

/* The solver must be one of LIBLINEAR's. */
model_kind model_kind_of_solver(treadle_solver solver);

/* A model with zero weights and, if it classifies, room for labels. Without labels it has 2 classes. */
treadle_status model_create(treadle_context *context, model_kind kind, int classes, int64_t features, double bias,
                            treadle_model **model);

#endif
