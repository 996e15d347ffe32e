/* A linear model, laid out as in LIBLINEAR's file. */
#ifndef TREADLE_DATA_MODEL_H
#define TREADLE_DATA_MODEL_H

#include "treadle/model.h"

struct treadle_model {
  treadle_solver solver;
  int classes;
  int *labels; /* NULL for regression and one-class models */
  int columns; /* 1 for two classes, except under Crammer-Singer; else one for each class */
  int64_t features;
  double bias;
  double rho;      /* a one-class model's threshold */
  double *weights; /* model_rows() rows of `columns` */
};

static inline int64_t model_rows(const treadle_model *model) { return model->features + (model->bias >= 0); }

static inline int model_columns_for(treadle_solver solver, int classes) {
  return classes == 2 && solver != TREADLE_MCSVM_CS ? 1 : classes;
}

/* A model with zero weights and, if its solver has labels, room for them. Without labels it has 2 classes. */
treadle_status model_create(treadle_context *context, treadle_solver solver, int classes, int64_t features, double bias,
                            treadle_model **model);

#endif
