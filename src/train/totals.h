/* Sums over the rows of one fit, those of all ranks, made on the host for the few objectives that need them. */
#ifndef TREADLE_TRAIN_TOTALS_H
#define TREADLE_TRAIN_TOTALS_H

#include "train/problem.h"

/* The slope of the objective by a free bias, besides the loss's: that of a one-class fit's reward for its threshold. */
treadle_status fit_tilt(treadle_context *context, const train_problem *problem, const column_fit *fit, double *tilt);

/* A number that the summed loss cannot go below; minus infinity if none is known. */
treadle_status fit_least_loss(treadle_context *context, const train_problem *problem, const column_fit *fit,
                              double *loss);

/* About how large the scores of a kinked loss will be. */
treadle_status fit_score_scale(treadle_context *context, const train_problem *problem, const column_fit *fit,
                               double *scale);

/* Under a loss that ties the classes, the least total cost of a class that has any. */
treadle_status fit_slightest_class(treadle_context *context, const train_problem *problem, const column_fit *fit,
                                   double *slightest);

/* The greatest squared norm of a row, without its bias. For data on a card, an upper bound. */
treadle_status largest_row_squares(treadle_context *context, const treadle_dataset *data, double *largest);

#endif
