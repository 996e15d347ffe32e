/* Choosing a model: cross-validation, and a search along the cost. docs/training-methods.md says how they work. */
#ifndef TREADLE_VALIDATE_H
#define TREADLE_VALIDATE_H

#include "treadle/predict.h"
#include "treadle/train.h"

/* How the models at one cost did. Each fold has a model of its own. */
typedef struct treadle_path_point {
  size_t size;
  double cost;
  double parameter;           /* of the loss, such as its tube; 0 if it has none */
  bool searches_tube;         /* the parameter changes along the path too */
  treadle_metric_kind metric; /* that `score` is in */
  double score;               /* over all the held-out rows together; NaN where they leave it undefined */
  double objective;           /* the mean over the folds */
  double nonzero_weights;     /* likewise, not counting those of the bias */
  double gap;                 /* the worst of any fold */
  int64_t iterations;         /* the most of any fit */
  double seconds;             /* since the call began */
} treadle_path_point;

typedef void treadle_path_function(void *data, const treadle_path_point *point);

typedef struct treadle_validate_options {
  size_t size;
  int folds;                       /* -v: at least 2. With more than there are rows, each row is a fold */
  bool stratifies;                 /* give each fold the same mix of labels, in the place of LIBLINEAR's folds */
  const treadle_dataset *held_out; /* train on all the rows and score these, in the place of folds; NULL for none */
  treadle_metric metric; /* a kind of 0 is accuracy or squared error for LIBLINEAR's models, and else the loss's own */

  bool searches;      /* -C: try costs that double, in the place of the training options' cost, and for a loss with a
                         tube try 20 of those too, unless its loss_parameter is given */
  double first_cost;  /* of a search; 0 to begin where the weights are still near 0 */
  double widest_tube; /* of a search; 0 for no limit */

  treadle_path_function *on_point; /* is told of each cost in turn, on the thread that called; may be NULL */
  void *point_data;
} treadle_validate_options;

#define TREADLE_VALIDATE_OPTIONS_INIT                                                                                  \
  { sizeof(treadle_validate_options), 5, false, NULL, {(treadle_metric_kind)0, 0}, false, 0, 0, NULL, NULL }

typedef struct treadle_validate_report {
  size_t size;
  /* The first of the points with the best score. */
  double cost, parameter, score;
  double accuracy; /* a percentage */
  double mean_squared_error, squared_correlation;

  treadle_metric metric; /* with the parameter that was used */
  treadle_loss loss;
  treadle_task task;
  bool searched_tube;
  int folds; /* 0 with `held_out` */
  int64_t points;

  double gap;         /* the worst of any fold at any point */
  bool converged;     /* false when any fit stopped short; a warning says why */
  int64_t iterations; /* the most of any fit */
  int64_t products;
  double prepare_seconds, solve_seconds, score_seconds;
  char device[16];
  treadle_method method;
} treadle_validate_report;

#define TREADLE_VALIDATE_REPORT_INIT                                                                                   \
  {                                                                                                                    \
    sizeof(treadle_validate_report), 0, 0, 0, 0, 0, 0, {(treadle_metric_kind)0, 0}, TREADLE_LOSS_OF_SOLVER,            \
        TREADLE_TASK_OF_LOSS, false, 0, 0, 0, false, 0, 0, 0, 0, 0, "", TREADLE_METHOD_AUTO                            \
  }

/* Checks both sets of options without any data. */
TREADLE_API treadle_status treadle_validate_check(treadle_context *context, const treadle_train_options *train,
                                                  const treadle_validate_options *options);

/* Scores models on rows that they were not trained on. Unless `model` is NULL, it then trains one on all the rows at
 * the best cost, which `refit` describes and the trace follows. Every pointer after `dataset` may be NULL. */
TREADLE_API treadle_status treadle_validate(treadle_context *context, const treadle_dataset *dataset,
                                            const treadle_train_options *train, const treadle_validate_options *options,
                                            treadle_validate_report *report, treadle_model **model,
                                            treadle_train_report *refit);

#endif
