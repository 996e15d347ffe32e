/* Whether a table's numbers have a decimal point or a decimal comma. */
#ifndef TREADLE_IO_CSV_DECIMALS_H
#define TREADLE_IO_CSV_DECIMALS_H

#include "io/csv_plan.h"

/* Looks ahead in the rows, once the columns have their roles. Fails where the mark may as well part thousands. */
treadle_status csv_find_decimal_mark(input_file *input, csv_plan *plan);

#endif
