/* The sweeps of sweeps.h. Bound by memory: 8 to 32 bytes an element.
 * Each block leaves its sums in `partial`, and one block for each column then adds those in a fixed order. */
#include "backend/cuda/kernel.cuh"

#define SWEEP_FUNCTION static __device__ __forceinline__

SWEEP_FUNCTION sweep_sums sweep_loop(sweep_kind kind, treadle_loss loss, number_type type, const sweep_column *column,
                                     int64_t first, int64_t last) {
  sweep_sums sums = {};
  for (int64_t i = first; i < last; i += gridDim.x * BLOCK)
    sums = sums_add(sums, sweep_element(kind, loss, type, column, i));
  return sums;
}

#include "backend/sweep_dispatch.h"

static __global__ void sweep_columns(const __grid_constant__ sweep job, sweep_sums *partial) {
  sweep_sums sums = sweep_dispatch(&job, job.columns.member[blockIdx.y], thread_number(), job.length);
  if (job.sums) store_block_sums(&partial[blockIdx.y * gridDim.x + blockIdx.x], sums);
}

static __global__ void add_blocks(const __grid_constant__ column_set columns, const sweep_sums *partial, int blocks,
                                  sweep_sums *totals) {
  add_block_sums(&totals[columns.member[blockIdx.x]], partial + blockIdx.x * blocks, blocks);
}

cudaError_t launch_sweep(cudaStream_t stream, int multiprocessors, const sweep *job, sweep_sums *partial) {
  constexpr int RESIDENT_BLOCKS = 4; /* on a multiprocessor, at this kernel's count of registers */
  int columns = job->columns.count;
  int64_t enough = least(MOST_SWEEP_BLOCKS, multiprocessors * RESIDENT_BLOCKS / columns);
  int blocks = int(greatest(1, least(enough, divide_up(job->length, BLOCK))));
  sweep_columns<<<dim3(blocks, columns), BLOCK, 0, stream>>>(*job, partial);
  if (job->sums) add_blocks<<<columns, BLOCK, 0, stream>>>(job->columns, partial, blocks, job->sums);
  return cudaGetLastError();
}

cudaError_t load_a_kernel(void) {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, sweep_columns);
}
