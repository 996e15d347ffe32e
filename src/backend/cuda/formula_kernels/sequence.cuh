/* Sums a formula over blocks of a lattice sequence; backend/lattice.h explains the terms.
 *
 * A coordinate takes a division and about 20 other double operations, and 32 coalesced bytes from a table of 8 KB an
 * axis, which the caches hold. That arithmetic bounds it, unless the formula's own is more.
 *
 *   launch   each replicate has `parts` thread blocks, and each writes its tally straight to the host's memory
 *   block    takes every parts-th block of the lattice, a point to a thread
 *
 * Sample defines: DIMENSIONS=128 PARAMETERS=1
 * Sample defines: DIMENSIONS=3 PARAMETERS=1 */
#include "backend/cuda/formula_kernels/formula.cuh"
#include "backend/lattice.h"

/* Unrolling keeps a point in registers. Many more axes would not fit there, and would take seconds to compile. */
constexpr int UNROLLED_AXES = DIMENSIONS <= 24 ? DIMENSIONS : 2;

struct parameter_list {
  double item[PARAMETERS];
};

__forceinline__ void reduce_block(const sample_tally &own, sample_tally *result) {
  __shared__ sample_tally tallies[LATTICE_CELLS];
  tallies[threadIdx.x] = own;
  for (unsigned distance = LATTICE_CELLS / 2; distance > 0; distance /= 2) {
    __syncthreads();
    if (threadIdx.x < distance) tally_merge(&tallies[threadIdx.x], &tallies[threadIdx.x + distance]);
  }
  if (threadIdx.x == 0) *result = tallies[0];
}

/* `samples` may be null. */
extern "C" __global__ void __launch_bounds__(LATTICE_CELLS)
    sum_sequence(const lattice_axis *axes, const uint64_t *shifts, const __grid_constant__ parameter_list parameters,
                 uint64_t origin, uint64_t stride, int64_t blocks, int parts, double *samples, sample_tally *tallies) {
  const compiled_formula f(parameters.item);
  const int replicate = blockIdx.x / parts;
  shifts += replicate * DIMENSIONS;
  sample_tally tally = {};
#pragma unroll 1
  for (int64_t block = blockIdx.x % parts; block < blocks; block += parts) {
    const uint64_t position = origin + uint64_t(block) * stride;
    double at[DIMENSIONS], weight = 1;
#pragma unroll UNROLLED_AXES
    for (int v = 0; v < DIMENSIONS; v++) {
      const lattice_phase phase = lattice_block_phase(&axes[v], shifts[v], position);
      const lattice_coordinate mapped =
          lattice_map(&axes[v], int((phase.entry + threadIdx.x) % LATTICE_CELLS), phase.fraction);
      at[v] = mapped.place;
      weight *= mapped.jacobian;
    }
    const double sample = formula_value(f, at) * weight;
    const int64_t index = block * LATTICE_CELLS + threadIdx.x;
    tally_add(&tally, sample, index + 1);
    if (samples) samples[replicate * blocks * LATTICE_CELLS + index] = sample;
  }
  reduce_block(tally, &tallies[blockIdx.x]);
}
