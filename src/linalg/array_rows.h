/* The caller's matrix on the host, as the rows that a data set holds. */
#ifndef TREADLE_LINALG_ARRAY_ROWS_H
#define TREADLE_LINALG_ARRAY_ROWS_H

#include "data/dataset.h"

/* Sets the offsets, columns and values of `rows`: columns rise, entries that shared a cell are added up, and a dense
 * format's zeros are left out. Each array is the caller's own if that will do, and otherwise lies in `storage`.
 * The indices are sound. False when memory runs out. */
bool array_rows_arrange(const treadle_matrix_arrays *arrays, int threads, arena *storage, row_block *rows);

#endif
