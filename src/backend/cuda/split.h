/* A data set's matrix within a room on the card. Its first rows stay there, in parts that each have the usual layouts,
 * and the others are streamed for every product. The functions are those of the back-end table. */
#ifndef TREADLE_BACKEND_CUDA_SPLIT_H
#define TREADLE_BACKEND_CUDA_SPLIT_H

#include "backend/backend.h"

treadle_status split_prepare(backend *self, const matrix_source *source, matrix **x);
treadle_status split_multiply(matrix *x, const product *job);
void split_discard(matrix *x);

#endif
