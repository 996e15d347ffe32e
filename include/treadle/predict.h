/* Scoring rows with a model, by LIBLINEAR's rules. */
#ifndef TREADLE_PREDICT_H
#define TREADLE_PREDICT_H

#include "treadle/model.h"

#include <stddef.h>

/* Returns one row's label or regression value, and leaves treadle_model_columns() decision values in `scores`.
 * Columns count from 0, and those the model lacks are ignored. `values` may be NULL when all are 1.
 * It allocates nothing, and many threads may call it at once. */
TREADLE_API double treadle_predict_row(const treadle_model *model, int64_t entries, const int32_t *column_of,
                                       const double *values, double *scores);

/* Turns a row's decision values into treadle_model_classes() probabilities; the two arrays may be the same.
 * Returns false, writing nothing, unless treadle_model_has_probabilities(). */
TREADLE_API bool treadle_predict_probabilities(const treadle_model *model, const double *scores, double *probabilities);

typedef struct treadle_predict_options {
  size_t size;
  bool probabilities; /* LIBLINEAR's -b 1 */
} treadle_predict_options;

#define TREADLE_PREDICT_OPTIONS_INIT                                                                                   \
  { sizeof(treadle_predict_options), false }

typedef struct treadle_predict_report {
  size_t size;
  int64_t rows;
  int64_t correct;            /* rows whose prediction equals their label */
  double mean_squared_error;  /* of predictions against labels */
  double squared_correlation; /* Pearson's; NaN when either is constant */
  char device[16];            /* "cpu" or "gpu:N" */
} treadle_predict_report;

#define TREADLE_PREDICT_REPORT_INIT                                                                                    \
  { sizeof(treadle_predict_report), 0, 0, 0, 0, "" }

/* Scores a LIBSVM file in bounded memory and writes LIBLINEAR's output. `options` and `report` may be NULL. */
TREADLE_API treadle_status treadle_predict_file(treadle_context *context, const treadle_model *model,
                                                const char *data_path, const char *output_path,
                                                const treadle_predict_options *options, treadle_predict_report *report);

#endif
