/* The order in which the CPU keeps a sparse matrix's lines. It does not show in a product's vectors. */
#ifndef TREADLE_BACKEND_CPU_ORDERING_H
#define TREADLE_BACKEND_CPU_ORDERING_H

#include "backend/cpu/matrix.h"

/* Where lines differ in length, the processor guesses the end of each one wrong. This sorts neighbouring lines by
 * length if that is so, before their entries are stored: it rewrites `start` and sets `owner`. It gives a new array of
 * where each line's entries now begin, by its old number; NULL if memory runs out. */
int64_t *order_lines_by_length(sparse_lines *lines, int threads);

#endif
