/* What one row's scores mean, whether the CPU or the GPU summed them. */
#ifndef TREADLE_TRAIN_PREDICT_ROW_H
#define TREADLE_TRAIN_PREDICT_ROW_H

#include "data/model.h"

/* `scores` holds w.x for each column of the model. Turns them into decision values, and returns the prediction. */
double predict_from_sums(const treadle_model *model, double *scores);

/* The logarithm of a Poisson model's prediction, given its decision value. */
double log_expected_count(double score);

/* For a model that is not one of many classes: a score that rises with the label, given a row's decision values. */
double rising_score(const treadle_model *model, const double *scores);

/* Minus the logarithm of the probability of the model's class number `place`, exact even where that underflows. */
double surprise_at_class(const treadle_model *model, const double *scores, int place);

#endif
