/* The last step in reading training data from a table, when its categories are all known. */
#ifndef TREADLE_IO_CSV_SETTLE_H
#define TREADLE_IO_CSV_SETTLE_H

#include "io/csv_plan.h"

/* Gives each category its feature and each missing number its mean, and surveys the rows as they then are. */
treadle_status csv_settle(treadle_context *context, const csv_plan *plan, treadle_dataset *dataset);

#endif
