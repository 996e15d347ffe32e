/* Training, with a certificate of how near the optimum the model is. */
#ifndef TREADLE_TRAIN_H
#define TREADLE_TRAIN_H

#include "treadle/dataset.h"
#include "treadle/model.h"

#include <stddef.h>

typedef enum treadle_precision {
  TREADLE_PRECISION_MIXED = 0, /* steps in float, until that stalls; gradients and gaps in double */
  TREADLE_PRECISION_DOUBLE = 1
} treadle_precision;

typedef struct treadle_class_weight {
  int label;
  double weight; /* multiplies the cost; weights given for the same label multiply */
} treadle_class_weight;

typedef struct treadle_train_options {
  size_t size;
  treadle_solver solver; /* -s: 0, 1, 2, 7, 11 or 12 */
  treadle_precision precision;
  double cost;      /* -c */
  double tube;      /* -p: regression errors up to this size cost nothing */
  double bias;      /* -B: the value of a constant feature; negative for none */
  double gap;       /* stop at this relative duality gap */
  double tolerance; /* -e; 0 for none. Solvers 0, 2 and 11 must then also meet LIBLINEAR's gradient rule; for the
                       others, a value below their default of 0.1 tightens the gap in proportion */
  const treadle_class_weight *class_weights; /* -wN */
  int64_t class_weight_count;
} treadle_train_options;

#define TREADLE_TRAIN_OPTIONS_INIT                                                                                     \
  { sizeof(treadle_train_options), TREADLE_L2R_L2LOSS_SVC_DUAL, TREADLE_PRECISION_MIXED, 1, 0.1, -1, 1e-4, 0, NULL, 0 }

typedef struct treadle_train_report {
  size_t size;
  double objective;   /* summed over the classes of a one-vs-rest fit */
  double gap;         /* (objective - lower bound) / objective */
  bool converged;     /* false when the fit stopped short; a warning says why */
  int64_t iterations; /* Newton steps of the class that took the most */
  int64_t products;   /* passes over the data, counting Xw and X'r as one pair */
  double prepare_seconds;
  double solve_seconds;
  char device[16]; /* where the fit ended: "cpu" or "gpu:N" */
} treadle_train_report;

#define TREADLE_TRAIN_REPORT_INIT                                                                                      \
  { sizeof(treadle_train_report), 0, 0, false, 0, 0, 0, 0, "" }

/* Checks the options without any data, so that a mistake is found before a long read. */
TREADLE_API treadle_status treadle_train_check(treadle_context *context, const treadle_train_options *options);

/* Call before reading `text_bytes` of training data (0 if unknown). If the job will want the GPU, CUDA starts on a
 * thread of its own meanwhile. Optional: it changes only the time taken. */
TREADLE_API void treadle_train_warm_up(treadle_context *context, int64_t text_bytes);

/* A fit that stops short still succeeds, with its best model. `options` and `report` may be NULL. */
TREADLE_API treadle_status treadle_train(treadle_context *context, const treadle_dataset *dataset,
                                         const treadle_train_options *options, treadle_model **model,
                                         treadle_train_report *report);

#endif
