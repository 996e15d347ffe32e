/* The passes before and after a formula's own over a strip of a grid. Both are bound by the first cache, at one store
 * or one load a point. */
#include "backend/grid.h"

enum { STRIP_LANES = LONGEST_STRIP / LONGEST_CHAIN };

typedef double strip_vector __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(double)), may_alias));
typedef int64_t strip_bits __attribute__((vector_size(VECTOR_BYTES)));
enum { STRIP_WIDTH = VECTOR_BYTES / sizeof(double), STRIP_VECTORS = STRIP_LANES / STRIP_WIDTH };

/* Positions are counted in doubles, which is exact and saves a conversion for each point. */
static void fill_strip(const grid_piece *strip, double spacing, double *x) {
  const double origin = strip->origin, stride = STRIP_LANES * strip->step;
  const int count = strip->count;
  strip_vector positions[STRIP_VECTORS], lane = {0};
  for (int k = 0; k < STRIP_WIDTH; k++) lane[k] = k;
#pragma GCC unroll 8
  for (int v = 0; v < STRIP_VECTORS; v++)
    positions[v] = (lane + (double)(v * STRIP_WIDTH)) * strip->step + strip->position;
  int i = 0;
  for (; i + STRIP_LANES <= count; i += STRIP_LANES) {
#pragma GCC unroll 8
    for (int v = 0; v < STRIP_VECTORS; v++) {
      ((strip_vector *)(x + i))[v] = origin + positions[v] * spacing;
      positions[v] += stride;
    }
  }
  for (; i < count; i++) x[i] = origin + (strip->position + i * strip->step) * spacing;
}

static double sum_strip(const double *values, int count, double *mass) {
  strip_vector sums[STRIP_VECTORS] = {{0}}, masses[STRIP_VECTORS] = {{0}};
  int i = 0;
  for (; i + STRIP_LANES <= count; i += STRIP_LANES) {
#pragma GCC unroll 8
    for (int v = 0; v < STRIP_VECTORS; v++) {
      const strip_vector terms = ((const strip_vector *)(values + i))[v];
      sums[v] += terms;
      masses[v] += (strip_vector)((strip_bits)terms & INT64_MAX);
    }
  }
#pragma GCC unroll 8
  for (int v = 1; v < STRIP_VECTORS; v++) sums[0] += sums[v], masses[0] += masses[v];
  double sum = 0, size = 0;
  for (; i < count; i++) sum += values[i], size += fabs(values[i]);
  for (int k = 0; count >= STRIP_LANES && k < STRIP_WIDTH; k++) sum += sums[0][k], size += masses[0][k];
  *mass = size;
  return sum;
}
