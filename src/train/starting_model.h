/* The weights of another model, recast so that a problem's fits can begin from them. */
#ifndef TREADLE_TRAIN_STARTING_MODEL_H
#define TREADLE_TRAIN_STARTING_MODEL_H

#include "train/problem.h"

/* If the options name a starting model, puts its weights into the problem's, and makes the fits warm. It must be for
 * the same task and classes. Their order, the features, the bias and the loss may differ. */
treadle_status starting_model_take(treadle_context *context, train_problem *problem);

#endif
