/* Takes in the description of a caller's matrix. */
#ifndef TREADLE_LINALG_MATRIX_ARRAYS_H
#define TREADLE_LINALG_MATRIX_ARRAYS_H

#include "backend/arrays.h"

/* Refuses what is not sound, but for indices on a card, and gives the rest in the form that prepare_arrays asks for.
 * `entries` then counts a dense format's cells. A dense format without cells becomes a sparse one without entries. */
treadle_status matrix_arrays_accept(treadle_context *context, const treadle_matrix_arrays *given,
                                    treadle_matrix_arrays *arrays);

#endif
