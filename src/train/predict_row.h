/* The step from sums to a prediction, which scores from the CPU and from the GPU both take. */
#ifndef TREADLE_TRAIN_PREDICT_ROW_H
#define TREADLE_TRAIN_PREDICT_ROW_H

#include "data/model.h"

/* `scores` holds w.x for each column of the model. Turns them into decision values, and returns the prediction. */
double predict_from_sums(const treadle_model *model, double *scores);

#endif
