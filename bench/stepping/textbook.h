/* The textbook's explicit steps on the GPU: a cell a thread, and a launch a step. */
#ifndef TREADLE_BENCH_STEPPING_TEXTBOOK_H
#define TREADLE_BENCH_STEPPING_TEXTBOOK_H

#include <cuda_runtime_api.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Cubic cells. Arrays are on the card, and of the type that `is_float` says. */
typedef struct {
  int dimensions, cells[3];
  bool is_float;

  /* Of one material, the cells at x = 0 are held, and all faces are insulated. */
  double rate; /* dt x diffusivity / spacing^2 */

  /* A plate of several has these instead, and convection on every edge. Each face's harmonic mean is found ahead. */
  const void *rates;        /* dt / (capacity x spacing^2) */
  const void *east, *north; /* the conductivity of a cell's faces; 0 at the plate's edge */
  const void *losses;       /* for the edges' cells, south, north, west and east: their conductance x spacing */
  double ambient;
} textbook_body;

/* On the default stream, without waiting. */
cudaError_t launch_textbook_step(const textbook_body *body, const void *from, void *to);

#ifdef __cplusplus
}
#endif

#endif
