/* Synthetic sparse matrices, drawn in memory and the same on every run. */
#ifndef TREADLE_BENCH_MATRIX_KINDS_H
#define TREADLE_BENCH_MATRIX_KINDS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int32_t rows, columns;
  int32_t *start, *column;
  float *value;
} drawn_matrix;

/* `kind` is a shape of treadle-generate, "laplacian", "power-law" or "uniform"; false if it is none of them.
 * `rows` is 0 for the kind's own number. */
bool matrix_draw(const char *kind, int32_t rows, drawn_matrix *drawn);

#endif
