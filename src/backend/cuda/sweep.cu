/* The sweeps of sweeps.h. Bound by memory: 4 to 32 bytes an element.
 * Each block leaves its sums in `partial`, and one block for each column then adds those in a fixed order. */
#include "backend/cuda/operands.cuh"
#include "backend/sweep_elements.h"

#define SWEEP_FUNCTION static __device__ __forceinline__

SWEEP_FUNCTION sweep_sums sweep_loop(sweep_kind kind, treadle_loss loss, number_type type, const sweep_column *column,
                                     int64_t first, int64_t last) {
  sweep_sums sums = {};
  for (int64_t i = first; i < last; i += gridDim.x * BLOCK)
    sums = sums_add(sums, sweep_element(kind, loss, type, column, i));
  return sums;
}

using sweep_entry = void(sweep job, sweep_sums *partial);
#define SWEEP_ENTRY(name, kind, loss)                                                                                  \
  static __global__ void __launch_bounds__(BLOCK, SWEEP_RESIDENT_BLOCKS)                                               \
      name(const __grid_constant__ sweep job, sweep_sums *partial) {                                                   \
    sweep_sums sums = sweep_typed(kind, loss, &job, job.columns.member[blockIdx.y], thread_number(), job.length);      \
    if (job.sums) store_block_sums<(kind >= SWEEP_SUM)>(&partial[blockIdx.y * gridDim.x + blockIdx.x], sums);          \
  }

#include "backend/sweep_dispatch.h"

template <bool COMPENSATED>
static __global__ void add_blocks(const __grid_constant__ column_set columns, const sweep_sums *partial, int blocks,
                                  sweep_sums *totals) {
  add_block_sums<COMPENSATED>(&totals[columns.member[blockIdx.x]], partial + blockIdx.x * blocks, blocks);
}

int sweep_blocks(int multiprocessors, const sweep *job) {
  const bool is_tiled = sweep_is_of_operands(job->kind);
  const int64_t tiles = divide_up(job->length, is_tiled ? operand_tile(job) : BLOCK);
  int64_t enough = least(MOST_SWEEP_BLOCKS, multiprocessors * SWEEP_RESIDENT_BLOCKS / job->columns.count);
  if (is_tiled && !job->sums) enough = INT32_MAX; /* short blocks keep the whole card in one stretch of memory */
  return int(greatest(1, least(enough, tiles)));
}

cudaError_t launch_sweep_totals(cudaStream_t stream, const sweep *job, const sweep_sums *partial, int blocks) {
  auto *const kernel = sweep_is_compensated(job->kind) ? add_blocks<true> : add_blocks<false>;
  if (job->sums) kernel<<<job->columns.count, BLOCK, 0, stream>>>(job->columns, partial, blocks, job->sums);
  return cudaGetLastError();
}

cudaError_t launch_sweep(cudaStream_t stream, int multiprocessors, const sweep *job, sweep_sums *partial) {
  int blocks = sweep_blocks(multiprocessors, job);
  sweep_entry_for(job)<<<dim3(blocks, job->columns.count), BLOCK, 0, stream>>>(*job, partial);
  return launch_sweep_totals(stream, job, partial, blocks);
}

cudaError_t load_a_kernel(void) {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, add_blocks<false>);
}
