/* Classes and categories that differ so little that one may be a slip for the other. */
#ifndef TREADLE_IO_CSV_SPELLINGS_H
#define TREADLE_IO_CSV_SPELLINGS_H

#include "io/csv_plan.h"

/* Warns of the first such pair in each column of training data. Fails only for lack of memory. */
treadle_status csv_warn_of_spellings(const input_file *input, const csv_plan *plan);

#endif
