/* A loss that the user gives, as a formula or a callback. */
#ifndef TREADLE_TRAIN_OWN_LOSS_H
#define TREADLE_TRAIN_OWN_LOSS_H

#include "base/error.h"
#include "data/dataset.h"
#include "data/losses.h"
#include "treadle/train.h"

typedef struct own_loss own_loss;

/* Parses and differentiates the options' formula, or takes their callback. It needs no data. */
treadle_status own_loss_create(treadle_context *context, const treadle_train_options *options, own_loss **loss);
void own_loss_destroy(own_loss *loss);

/* Tries the loss on the host before training, with y = +1 and -1 if it `classifies` and otherwise the rows' `labels`.
 * Refuses a label at which it is not finite for a score of 0, with its line, and a loss whose tangents contradict
 * convexity. A callback gives no curvature, so it counts as kinked. */
treadle_status own_loss_examine(treadle_context *context, const own_loss *loss, const treadle_dataset *data,
                                const double *labels, bool classifies, loss_smoothness *smoothness);

/* For a loss that passed that trial, and is found out during a fit. */
static inline treadle_status refuse_concavity(treadle_context *context) {
  return FAIL(context, TREADLE_ERROR_INPUT,
              "the loss is not convex: its planes contradict convexity, by rising above it");
}

#endif
