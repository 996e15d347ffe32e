/* Joins what each rank has measured on its own rows. */
#ifndef TREADLE_TRAIN_SELECT_RANKS_TALLY_H
#define TREADLE_TRAIN_SELECT_RANKS_TALLY_H

#include "train/metric_tally.h"

/* Leaves every rank with the same tally, of all the rows. For a metric that sorts, each then holds all their scores. */
treadle_status ranks_tally_join(treadle_context *context, const metric_plan *plan, metric_tally *own);

#endif
