/* Deals the rows into folds, the same on every run and every platform. */
#ifndef TREADLE_TRAIN_SELECT_FOLDS_H
#define TREADLE_TRAIN_SELECT_FOLDS_H

#include "train/classes.h"

/* Gives the problem its folds. `count` is lowered, with a warning, if there are too few rows or groups for it.
 * `order` is set to the rows as they were shuffled, in a new array that the caller frees after a failure too. */
treadle_status folds_deal(treadle_context *context, train_problem *problem, bool stratifies, int *count,
                          row_order *order);

/* A copy of the rows outside a fold, with new arrays of their labels and, if the problem has them, their groups.
 * The caller releases all three, after a failure too. */
treadle_status folds_copy_outside(treadle_context *context, const train_problem *problem, int fold,
                                  treadle_dataset **data, double **labels, int64_t **groups);

#endif
