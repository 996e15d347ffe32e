/* Sums an integrand over blocks of a lattice sequence, once for each of several shifts. lattice.h defines the points.
 */
#ifndef TREADLE_BACKEND_SEQUENCE_H
#define TREADLE_BACKEND_SEQUENCE_H

#include "backend/integration.h"
#include "backend/lattice.h"

/* A sample is the integrand times the map's Jacobian. */
struct sequence_task {
  const lattice_axis *axes;
  const uint64_t *shifts;  /* [replicate][axis] */
  int replicates;          /* at most 1024 */
  uint64_t origin, stride; /* block b is at the position origin + b * stride */
  int64_t blocks;          /* for each replicate */

  sample_tally *tallies; /* out: one for each replicate */
  double *samples;       /* out, unless NULL: [replicate][block][LATTICE_CELLS] */
};

static inline uint64_t sequence_position(const sequence_task *task, int64_t block) {
  return task->origin + (uint64_t)block * task->stride;
}

/* Where the sample that a replicate's tally gives this number was taken. */
void sequence_point(const sequence_task *task, int dimensions, int replicate, int64_t number, double *point);

treadle_status cpu_sum_sequence(treadle_context *context, int threads, const integrand *f, sequence_task *task);
treadle_status gpu_sum_sequence(treadle_context *context, int threads, const integrand *f, sequence_task *task);

#endif
