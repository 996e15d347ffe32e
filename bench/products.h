/* The baseline for products: cuSPARSE, with a stored transpose, at the best of its algorithms and column orders. */
#ifndef TREADLE_BENCH_PRODUCTS_H
#define TREADLE_BENCH_PRODUCTS_H

#include "backend/cuda/link.h"
#include "timing.h"

/* X and X' as CSR on the card, with values in both precisions. */
typedef struct {
  int64_t outputs, inputs, entries;
  int32_t *start, *index;
  void *values[2]; /* by number_type */
} vendor_matrix;

/* `place` renumbers the columns to 0 .. columns - 1. Makes X, then X'. */
void vendor_create(const treadle_dataset *data, const int32_t *place, int64_t columns, vendor_matrix pair[2]);
void vendor_destroy(vendor_matrix pair[2]);

/* Times out = A in on the default stream, and returns the best median. Several columns are interleaved, which is
 * the layout that cuSPARSE prefers. */
double vendor_milliseconds(const vendor_matrix *a, number_type type, int columns, void *in, void *out);

#endif
