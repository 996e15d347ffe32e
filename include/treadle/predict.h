/* Scoring rows with a model, and measuring how well it does. LIBLINEAR's models keep LIBLINEAR's rules. */
#ifndef TREADLE_PREDICT_H
#define TREADLE_PREDICT_H

#include "treadle/model.h"

#include <stddef.h>

/* Returns one row's label, value or expected count, and leaves treadle_model_columns() decision values in `scores`.
 * A classifier's single decision value is above 0 for the first of treadle_model_labels().
 * Columns count from 0, and those the model lacks are ignored. `values` may be NULL when all are 1.
 * It allocates nothing, and many threads may call it at once. */
TREADLE_API double treadle_predict_row(const treadle_model *model, int64_t entries, const int32_t *column_of,
                                       const double *values, double *scores);

/* Turns a row's decision values into treadle_model_classes() probabilities; the two arrays may be the same.
 * Returns false, writing nothing, unless treadle_model_has_probabilities(). */
TREADLE_API bool treadle_predict_probabilities(const treadle_model *model, const double *scores, double *probabilities);

/* docs/commands.md defines each, and says which models it suits. */
typedef enum treadle_metric_kind {
  TREADLE_METRIC_ACCURACY = 1, /* a percentage */
  TREADLE_METRIC_MSE = 2,
  TREADLE_METRIC_MAE = 3,
  TREADLE_METRIC_AUC = 4,
  TREADLE_METRIC_F1 = 5,
  TREADLE_METRIC_F_BETA = 6, /* its parameter is beta: by default the model's, or 1 */
  TREADLE_METRIC_NDCG = 7,   /* its parameter is how many places of each group count: by default all */
  TREADLE_METRIC_LOG_LOSS = 8,
  TREADLE_METRIC_PINBALL = 9, /* its parameter is the quantile: by default the model's, or 0.5 */
  TREADLE_METRIC_DEVIANCE = 10
} treadle_metric_kind;

typedef struct treadle_metric {
  treadle_metric_kind kind;
  double parameter; /* 0 for the default */
} treadle_metric;

enum { TREADLE_MOST_METRICS = 32 };

/* Such as "log-loss". NULL for a number that is no metric, so that counting from 1 lists them all. */
TREADLE_API const char *treadle_metric_name(treadle_metric_kind kind);

/* Lists the metrics that match the model's loss, and returns how many: none where accuracy or squared error does. */
TREADLE_API int treadle_model_metrics(const treadle_model *model, treadle_metric metrics[TREADLE_MOST_METRICS]);

typedef struct treadle_predict_options {
  size_t size;
  bool probabilities;            /* LIBLINEAR's -b 1 */
  const treadle_metric *metrics; /* what to measure besides accuracy and squared error */
  int metric_count;
  bool decision_values; /* write them after each prediction; not with probabilities */
} treadle_predict_options;

#define TREADLE_PREDICT_OPTIONS_INIT                                                                                   \
  { sizeof(treadle_predict_options), false, NULL, 0, false }

typedef struct treadle_measurement {
  double value;     /* NaN where the data leave it undefined; a warning then says why */
  double parameter; /* the one that was used */
} treadle_measurement;

typedef struct treadle_predict_report {
  size_t size;
  int64_t rows;
  int64_t correct;                                    /* rows whose prediction equals their label */
  double mean_squared_error;                          /* of predictions against labels */
  double squared_correlation;                         /* Pearson's; NaN when either is constant */
  char device[16];                                    /* "cpu" or "gpu:N" */
  treadle_measurement measured[TREADLE_MOST_METRICS]; /* one for each of the options' metrics */
  int64_t dropped_rows; /* for an empty cell. Each has a line of output, but is not among `rows` */
  bool lacks_labels;    /* so nothing is measured: `correct` is 0, and the other measures are NaN */
} treadle_predict_report;

#define TREADLE_PREDICT_REPORT_INIT                                                                                    \
  { sizeof(treadle_predict_report), 0, 0, 0, 0, "", {{0, 0}}, 0, false }

/* Scores a data file, read as the model's training data were, and writes a line for each row in LIBLINEAR's layout.
 * `options` and `report` may be NULL. A metric that does not suit the model is refused before anything is read.
 * Memory is bounded, except that AUC and NDCG keep every row's scores, and that a .npy or .npz is read whole. */
TREADLE_API treadle_status treadle_predict_file(treadle_context *context, const treadle_model *model,
                                                const char *data_path, const char *output_path,
                                                const treadle_predict_options *options, treadle_predict_report *report);

#endif
