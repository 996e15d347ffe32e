/* What the benchmarks of products share, and their baseline: cuSPARSE, with a stored transpose, at the best of its
 * algorithms and column orders. */
#ifndef TREADLE_BENCH_PRODUCTS_H
#define TREADLE_BENCH_PRODUCTS_H

#include "backend/cuda/link.h"
#include "linalg/matrix.h"
#include "timing.h"

/* Reads a program's one argument, and prepares it on the GPU of a new context; or says why not, and exits. */
static inline matrix *prepare_named_file(int count, char **arguments, treadle_dataset **data) {
  treadle_context *context = NULL;
  backend *gpu = NULL;
  matrix *x = NULL;
  if (count != 2) fprintf(stderr, "usage: %s DATA\n", arguments[0]), exit(1);
  MUST(treadle_context_create(&context));
  if (gpu_open(context, &gpu) || treadle_dataset_read(context, arguments[1], data) ||
      matrix_prepare(gpu, *data, -1, &x))
    fprintf(stderr, "%s\n", treadle_context_message(context)), exit(1);
  return x;
}

/* From -0.5 to 0.5. */
static inline double scrambled_number(int64_t i) {
  return (double)((uint64_t)(i + 1) * 0x9e3779b97f4a7c15U >> 40) / 0x1p24 - 0.5;
}

/* CSR, with values in both precisions. */
typedef struct {
  int64_t outputs, inputs, entries;
  int32_t *start, *index;
  void *values[2]; /* by number_type */
} vendor_matrix;

/* Takes rows on the host, with values of the given type. `place` renumbers the columns to 0 .. columns - 1, unless it
 * is NULL. Makes X, then X'. */
void vendor_create(const vendor_matrix *rows, number_type given, const int32_t *place, int64_t columns,
                   vendor_matrix pair[2]);
void vendor_destroy(vendor_matrix pair[2]);

/* Times out = A in on the default stream, and returns the best median. Several columns are interleaved, which is
 * the layout that cuSPARSE prefers. */
double vendor_milliseconds(const vendor_matrix *a, number_type type, int columns, void *in, void *out);

#endif
