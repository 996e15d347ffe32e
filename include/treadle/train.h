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

typedef enum treadle_method {
  TREADLE_METHOD_AUTO = 0,         /* the fastest that is known for the objective and the device */
  TREADLE_METHOD_NEWTON = 1,       /* for smooth losses only */
  TREADLE_METHOD_BUNDLE = 2,       /* cutting planes with a line search */
  TREADLE_METHOD_PLAIN_BUNDLE = 3, /* and without one */
  TREADLE_METHOD_LAGRANGIAN = 4, /* Newton steps on an augmented Lagrangian, for the kinked losses that are built in */
  TREADLE_METHOD_DESCENT = 5     /* coordinate descent, on the CPU, for LIBLINEAR's objectives */
} treadle_method;

/* Where one fit stands after an iteration. A one-vs-rest model has a fit for each class. */
typedef struct treadle_iteration {
  size_t size;
  int fit;            /* counted from 0, in the order of the model's labels */
  int planes;         /* that the bundle holds; 0 under Newton */
  int64_t iteration;  /* 0 before the first step */
  double objective;   /* of the best weights so far */
  double lower_bound; /* on the optimum */
  double seconds;     /* since the solve began */
} treadle_iteration;

typedef void treadle_trace_function(void *data, const treadle_iteration *iteration);

typedef struct treadle_class_weight {
  int label;
  double weight; /* multiplies the cost; weights given for the same label multiply */
} treadle_class_weight;

typedef struct treadle_train_options {
  size_t size;
  treadle_solver solver; /* -s */
  treadle_precision precision;
  double cost;      /* -c */
  double tube;      /* -p: regression errors up to this size cost nothing */
  double bias;      /* -B: the value of a constant feature; negative for none */
  double gap;       /* stop at this relative duality gap; 0 for 1e-4, or 1e-3 with a kink or a bundle */
  double tolerance; /* -e; 0 for none. A value below LIBLINEAR's default (0.1 with `loss`) tightens the gap in
                       proportion; but under Newton, solvers 0, 2 and 11 meet LIBLINEAR's gradient rule instead */
  const treadle_class_weight *class_weights; /* -wN */
  int64_t class_weight_count;

  treadle_method method;
  treadle_loss loss;     /* in the place of `solver` */
  double loss_parameter; /* negative for the loss's default, which for a tube is `tube`. Also -n */
  double lambda;         /* 0 for none. In the place of `cost`, which is then 1 / (lambda rows) */

  /* For the multiclass hinge: the cost of taking each class (a row) for each (a column), in rising order of label.
   * NULL gives every mistake a cost of 1. */
  const double *class_costs;
  int64_t class_cost_rows;

  const char *formula;             /* for TREADLE_LOSS_FORMULA: of the score f and the label y */
  treadle_loss_function *callback; /* for TREADLE_LOSS_CALLBACK */
  void *callback_data;
  treadle_task task; /* for those two: classification, where y is +1 or -1, or regression. By default it is
                        classification if the labels are +1 and -1 */

  int64_t most_iterations; /* of one fit; 0 for 1,000, or 10,000 under the bundle method */
  int64_t bundle_bytes;    /* the most memory that planes may take; 0 to let Treadle choose */
  treadle_trace_function *trace;
  void *trace_data;

  double l1_ratio; /* the penalty is l1_ratio |w|_1 + (1 - l1_ratio) w'w / 2. Negative for 1 under -s 5 and 6, else 0 */
  bool free_bias;  /* -R: the bias's weight is not penalised */
  bool balances_classes; /* multiply each class's cost by rows / (classes * its rows) */
  bool scales; /* train on columns divided by their greatest magnitude; the model takes the data as they are */
  const double *row_weights;  /* one for each row, not negative, which multiplies its cost; NULL for all 1 */
  const treadle_model *start; /* to begin from; NULL for weights of zero */
  double most_seconds;        /* of solving; 0 for no limit. A fit that this stops is not repeatable */

  const char *checkpoint;    /* a model file to keep the weights in as the fit goes, for `start`; NULL for none */
  double checkpoint_seconds; /* between its writings; 0 for 60 */
} treadle_train_options;

#define TREADLE_TRAIN_OPTIONS_INIT                                                                                     \
  {                                                                                                                    \
    sizeof(treadle_train_options), TREADLE_L2R_L2LOSS_SVC_DUAL, TREADLE_PRECISION_MIXED, 1, 0.1, -1, 0, 0, NULL, 0,    \
        TREADLE_METHOD_AUTO, TREADLE_LOSS_OF_SOLVER, -1, 0, NULL, 0, NULL, NULL, NULL, TREADLE_TASK_OF_LOSS, 0, 0,     \
        NULL, NULL, -1, false, false, false, NULL, NULL, 0, NULL, 0                                                    \
  }

typedef struct treadle_train_report {
  size_t size;
  double objective;   /* summed over the classes of a one-vs-rest fit */
  double gap;         /* (objective - lower bound) / |objective|; infinity if no bound is known */
  bool converged;     /* false when the fit stopped short; a warning says why */
  int64_t iterations; /* of the class that took the most */
  int64_t products;   /* passes over the data, counting Xw and X'r as one pair */
  double prepare_seconds;
  double solve_seconds;
  char device[16];          /* where the fit ended: "cpu" or "gpu:N" */
  double lower_bound;       /* on the optimum */
  double cost;              /* as given, or as it follows from lambda */
  treadle_method method;    /* that was used */
  double wait_seconds;      /* the part of prepare_seconds that went on waiting for CUDA to start */
  int64_t streamed_entries; /* that did not fit on the card, and crossed the bus for every product; counts the bias */
} treadle_train_report;

#define TREADLE_TRAIN_REPORT_INIT                                                                                      \
  { sizeof(treadle_train_report), 0, 0, false, 0, 0, 0, 0, "", 0, 0, TREADLE_METHOD_AUTO, 0, 0 }

/* Checks the options without any data, so that a mistake is found before a long read. */
TREADLE_API treadle_status treadle_train_check(treadle_context *context, const treadle_train_options *options);

/* Call before reading `text_bytes` of training data (0 if unknown). If the job will want the GPU, CUDA starts on a
 * thread of its own meanwhile. Optional: it changes only the time taken. */
TREADLE_API void treadle_train_warm_up_for(treadle_context *context, const treadle_train_options *options,
                                           int64_t text_bytes);
/* Likewise where the options are not yet known. It presumes logistic regression, which takes the least work. */
TREADLE_API void treadle_train_warm_up(treadle_context *context, int64_t text_bytes);

/* A fit that stops short still succeeds, with its best model. `options` and `report` may be NULL. */
TREADLE_API treadle_status treadle_train(treadle_context *context, const treadle_dataset *dataset,
                                         const treadle_train_options *options, treadle_model **model,
                                         treadle_train_report *report);

/* The numbers of a model, laid out as treadle/model.h gives them. */
typedef struct treadle_model_parts {
  size_t size;
  int64_t features;
  const double *weights;
  int classes;                    /* of a classifier */
  const int *labels;              /* one for each class, unless they have names */
  const char *const *class_names; /* NULL for none. Their labels count from 1 */
  double rho;
} treadle_model_parts;

#define TREADLE_MODEL_PARTS_INIT                                                                                       \
  { sizeof(treadle_model_parts), 0, NULL, 0, NULL, NULL, 0 }

/* Copies the parts into a model such as `options` would train: to write it, or to start a fit from it.
 * A loss of the caller's needs the options' `task`, but not its formula or callback. */
TREADLE_API treadle_status treadle_model_assemble(treadle_context *context, const treadle_train_options *options,
                                                  const treadle_model_parts *parts, treadle_model **model);

#endif
