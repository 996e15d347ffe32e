/* The rows of all ranks as one matrix, on a back end that stands for all of theirs. So the solvers run unchanged.
 *
 * A vector of rows holds this rank's part. A vector of weights is whole on every rank. What sums over the rows is
 * all-reduced. What sums over the weights is the first rank's, as another device or count of threads would round
 * differently, and ranks that decide differently would wait for each other for ever. */
#ifndef TREADLE_TRAIN_RANKS_MATRIX_H
#define TREADLE_TRAIN_RANKS_MATRIX_H

#include "backend/backend.h"

/* Replaces this rank's matrix, or NULL if it has no rows, and the source of each of its columns, by those of the whole.
 * The source has `columns`, counting the bias. After a failure too, the caller releases what it then holds. */
treadle_status ranks_matrix_join(backend *device, int64_t columns, matrix **x, int32_t **source_column);

#endif
