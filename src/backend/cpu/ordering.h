/* The orders in which the CPU keeps a sparse matrix's indices and lines. Neither shows in a product's vectors. */
#ifndef TREADLE_BACKEND_CPU_ORDERING_H
#define TREADLE_BACKEND_CPU_ORDERING_H

#include "backend/cpu/matrix.h"

typedef struct {
  int64_t used;       /* indices that have entries */
  int64_t first_lone; /* the first place of those that have only one */
  int32_t *source;    /* a new array of the index in each place; NULL if memory ran out */
} fullness_order;

/* Turns each index's count of entries into its place, from the fullest, so that the numbers most in demand share a
 * cache. Indices without entries get no place. */
fullness_order order_by_fullness(int32_t *count_then_place, int64_t indices);

/* Where lines differ in length, the processor guesses the end of each one wrong. This sorts neighbouring lines by
 * length if that is so, before their entries are stored: it rewrites `start` and sets `owner`. It gives a new array of
 * where each line's entries now begin, by its old number; NULL if memory runs out. */
int64_t *order_lines_by_length(sparse_lines *lines, int threads);

#endif
