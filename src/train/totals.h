/* Sums over the rows of one fit, made on the host for the few objectives that need them. */
#ifndef TREADLE_TRAIN_TOTALS_H
#define TREADLE_TRAIN_TOTALS_H

#include "train/problem.h"

/* The slope of the objective by a free bias, besides the loss's: that of a one-class fit's reward for its threshold. */
double fit_tilt(const train_problem *problem, const column_fit *fit);

/* A number that the summed loss cannot go below; minus infinity if none is known. */
double fit_least_loss(const train_problem *problem, const column_fit *fit);

/* About how large the scores of a kinked loss will be. */
double fit_score_scale(const train_problem *problem, const column_fit *fit, int threads);

/* Under a loss that ties the classes, the least total cost of a class that has any; NaN if memory runs out. */
double fit_slightest_class(const train_problem *problem, const column_fit *fit);

/* The greatest squared norm of a row, without its bias. For data on a card, an upper bound. */
double largest_row_squares(const treadle_dataset *data, int threads);

#endif
