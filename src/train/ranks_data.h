/* What ranks must agree on about their data before they can pose one problem. */
#ifndef TREADLE_TRAIN_RANKS_DATA_H
#define TREADLE_TRAIN_RANKS_DATA_H

#include "train/problem.h"

/* Fills in the problem's `all`, and gives its data the columns of the widest rank's. It refuses a fit that the ranks
 * cannot share. */
treadle_status ranks_data_agree(treadle_context *context, train_problem *problem);

/* As compaction_choose(), for the columns that any rank uses. */
treadle_status ranks_data_number_columns(treadle_context *context, train_problem *problem);

#endif
