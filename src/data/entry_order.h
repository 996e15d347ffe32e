/* Putting the entries of a sparse row in order. */
#ifndef TREADLE_DATA_ENTRY_ORDER_H
#define TREADLE_DATA_ENTRY_ORDER_H

#include <stdint.h>

/* Sorts by column, in place. `value` may be NULL. Returns the place of the first column that repeats, or -1. */
int64_t entries_sort(int64_t count, int32_t *column, double *value);

#endif
