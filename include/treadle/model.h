/* Linear models. One that LIBLINEAR could have trained, from data that it would read alike, is stored in its format.
 * Any other is in Treadle's, which LIBLINEAR refuses. A model never changes, so threads may share one. */
#ifndef TREADLE_MODEL_H
#define TREADLE_MODEL_H

#include "treadle/loss.h"

#include <stdint.h>

typedef struct treadle_model treadle_model;

/* LIBLINEAR's solver numbers. Each names an objective; the algorithm is Treadle's own. */
typedef enum treadle_solver {
  TREADLE_NO_SOLVER = -1, /* of a model that LIBLINEAR could not have trained */
  TREADLE_L2R_LR = 0,
  TREADLE_L2R_L2LOSS_SVC_DUAL = 1,
  TREADLE_L2R_L2LOSS_SVC = 2,
  TREADLE_L2R_L1LOSS_SVC_DUAL = 3,
  TREADLE_MCSVM_CS = 4,
  TREADLE_L1R_L2LOSS_SVC = 5,
  TREADLE_L1R_LR = 6,
  TREADLE_L2R_LR_DUAL = 7,
  TREADLE_L2R_L2LOSS_SVR = 11,
  TREADLE_L2R_L2LOSS_SVR_DUAL = 12,
  TREADLE_L2R_L1LOSS_SVR_DUAL = 13,
  TREADLE_ONECLASS_SVM = 21
} treadle_solver;

/* In both, "-" is the standard stream. A regular file is written whole or not at all. */
TREADLE_API treadle_status treadle_model_read(treadle_context *context, const char *path, treadle_model **model);
TREADLE_API treadle_status treadle_model_write(treadle_context *context, const treadle_model *model, const char *path);
TREADLE_API void treadle_model_destroy(treadle_model *model);

/* Writes any model in LIBLINEAR's format, under the nearest solver's name. It warns of what is lost. */
TREADLE_API treadle_status treadle_model_write_liblinear(treadle_context *context, const treadle_model *model,
                                                         const char *path);

TREADLE_API treadle_solver treadle_model_solver(const treadle_model *model);
TREADLE_API treadle_task treadle_model_task(const treadle_model *model);
TREADLE_API treadle_loss treadle_model_loss(const treadle_model *model);
/* 0 where the loss has none, or the model was read from LIBLINEAR's format, which does not keep it. */
TREADLE_API double treadle_model_loss_parameter(const treadle_model *model);
TREADLE_API double treadle_model_l1_ratio(const treadle_model *model);
TREADLE_API bool treadle_model_is_regression(const treadle_model *model);
TREADLE_API bool treadle_model_has_probabilities(const treadle_model *model);

/* As in LIBLINEAR, regression and one-class models count 2 classes; their labels are NULL. */
TREADLE_API int treadle_model_classes(const treadle_model *model);
TREADLE_API const int *treadle_model_labels(const treadle_model *model);

/* The weights have a row for each feature, then one for the bias unless that is negative.
 * A row holds treadle_model_columns() numbers: 1, or one for each class.
 * A model that uses few of its features, as with hashed ones, makes that array on the first call, and gives NULL if
 * memory does not allow it. */
TREADLE_API int64_t treadle_model_features(const treadle_model *model);
TREADLE_API int treadle_model_columns(const treadle_model *model);
TREADLE_API double treadle_model_bias(const treadle_model *model);
TREADLE_API const double *treadle_model_weights(const treadle_model *model);

/* The weights as they are held, which takes no memory: `count` rows, then the bias's unless that is negative. Row i is
 * for feature (*features)[i], counted from 0 and rising, and other features' weights are 0. If every feature has a
 * row, *features is NULL. `features` may be NULL. */
TREADLE_API const double *treadle_model_stored_weights(const treadle_model *model, int64_t *count,
                                                       const int32_t **features);

/* The threshold that a one-class or ROC-area model takes off its scores; 0 for any other. */
TREADLE_API double treadle_model_rho(const treadle_model *model);

#endif
