/* What is known of each loss besides its arithmetic, which is in backend/loss.h. */
#ifndef TREADLE_DATA_LOSSES_H
#define TREADLE_DATA_LOSSES_H

#include "treadle/model.h"

typedef enum {
  LOSS_KINKED,    /* its slope jumps, so Newton's method cannot take it */
  LOSS_PIECEWISE, /* only its curvature jumps */
  LOSS_SMOOTH
} loss_smoothness;

typedef enum {
  PARAMETER_NONE,
  PARAMETER_TUBE, /* 0 or more, and by default that of -p */
  PARAMETER_POSITIVE,
  PARAMETER_FRACTION /* between 0 and 1 */
} parameter_range;

typedef struct {
  const char *name;
  treadle_task task;     /* TREADLE_TASK_OF_LOSS for the user's own */
  treadle_solver solver; /* whose model file it gets */
  loss_smoothness smoothness;
  parameter_range range;
  double usual_parameter;
} loss_facts;

/* NULL for a number that is no loss. */
const loss_facts *loss_numbered(treadle_loss loss);

/* Whether it depends on the order of all the scores, and so is no sum over rows. */
static inline bool loss_is_ranked(treadle_loss loss) {
  return loss == TREADLE_LOSS_ROC_AREA || loss == TREADLE_LOSS_RANKING || loss == TREADLE_LOSS_F_BETA;
}

/* Whether it takes a score for each class, which ties their columns into one fit. */
static inline bool loss_ties_classes(treadle_loss loss) {
  return loss == TREADLE_LOSS_MULTICLASS_HINGE || loss == TREADLE_LOSS_SOFTMAX;
}

static inline bool loss_is_own(treadle_loss loss) {
  return loss == TREADLE_LOSS_FORMULA || loss == TREADLE_LOSS_CALLBACK;
}

/* Whether it may grow faster than any power of the score. */
static inline bool loss_may_explode(treadle_loss loss) {
  return loss == TREADLE_LOSS_EXPONENTIAL || loss == TREADLE_LOSS_POISSON || loss_is_own(loss);
}

#endif
