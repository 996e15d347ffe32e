/* The passes of multigrid.h. On a large level they are bound by memory, at 24 to 56 bytes a node: neighbouring threads
 * take neighbouring elements, and the cache serves the rest of the stencil. On a small level they are bound by
 * launches, so one block runs all the passes of the foot of a cycle, with a barrier between them.
 *
 *   large  \ pass pass pass                 pass pass pass /     a launch each
 *   small    \______ one block, down to one node and up __/      one launch
 *
 * Each block leaves its totals in `parts`, and one block then combines those in a fixed order. */
#include "backend/cuda/kernel.cuh"
#include "backend/cuda/multigrid_launch.h"
#include "backend/multigrid_passes.h"

/* One block gets through a level of this many nodes in about the time of a launch. */
constexpr int SMALL_LEVEL = 2048, SMALL_BLOCK = 512;

struct pass_list {
  static constexpr int ROOM = 128;
  int count;
  multigrid_pass item[ROOM];
};

template <pass_kind KIND>
static __device__ __forceinline__ pass_totals run_elements(const multigrid_job &job, const pass_view &view,
                                                           int dimensions) {
  pass_totals totals;
  for (double &total : totals.item) total = pass_nothing(KIND);
  double factor = pass_factor(KIND, &job);
  unsigned elements = unsigned(pass_elements(&view)), length = unsigned(view.extent[0]),
           rows = unsigned(view.extent[1]);
  for (unsigned element = unsigned(thread_number()); element < elements; element += gridDim.x * blockDim.x) {
    unsigned row = element / length;
    pass_element(KIND, dimensions, &job, &view, factor, element % length, row % rows, row / rows, &totals);
  }
  return totals;
}

template <pass_kind KIND> static __device__ void store_block_totals(pass_totals *to, const pass_totals &totals) {
  __shared__ pass_totals of_warp[BLOCK / WARP];
#pragma unroll
  for (int k = 0; k < pass_total_count(KIND); k++) {
    double total = totals.item[k];
    for (int distance = WARP / 2; distance > 0; distance /= 2)
      total = pass_combine(KIND, total, __shfl_xor_sync(ALL_LANES, total, distance));
    if (lane_number() == 0) of_warp[threadIdx.x / WARP].item[k] = total;
  }
  __syncthreads();
  if (int(threadIdx.x) >= pass_total_count(KIND)) return;
  double total = pass_nothing(KIND);
  for (const pass_totals &part : of_warp) total = pass_combine(KIND, total, part.item[threadIdx.x]);
  to->item[threadIdx.x] = total;
}

template <pass_kind KIND>
static __global__ __launch_bounds__(BLOCK) void run_pass(const __grid_constant__ multigrid_job job,
                                                         const __grid_constant__ pass_view view) {
  pass_totals totals = run_elements<KIND>(job, view, job.dimensions);
  if (pass_total_count(KIND) > 0) store_block_totals<KIND>(&job.parts[blockIdx.x], totals);
}

template <pass_kind KIND> static __global__ void combine_parts(const pass_totals *parts, int count, pass_totals *to) {
  pass_totals totals;
#pragma unroll
  for (int k = 0; k < pass_total_count(KIND); k++) {
    totals.item[k] = pass_nothing(KIND);
    for (int part = threadIdx.x; part < count; part += BLOCK)
      totals.item[k] = pass_combine(KIND, totals.item[k], parts[part].item[k]);
  }
  store_block_totals<KIND>(to, totals);
}

static __global__ __launch_bounds__(SMALL_BLOCK) void run_small_passes(const __grid_constant__ multigrid_job job,
                                                                       const __grid_constant__ pass_list passes) {
  for (int i = 0; i < passes.count; i++) {
    pass_view view = pass_view_of(job.stored_levels, passes.item[i]);
    switch (passes.item[i].kind) {
#define PASS_CASE(kind, totals)                                                                                        \
  case kind: run_elements<kind>(job, view, job.dimensions); break;
      MULTIGRID_LEVEL_PASSES(PASS_CASE)
#undef PASS_CASE
    }
    __syncthreads();
  }
}

template <pass_kind KIND, int TOTALS>
static void launch_pass(cudaStream_t stream, int multiprocessors, const multigrid_job &job, multigrid_pass pass) {
  constexpr int WAVE_BLOCKS = 12; /* a multiprocessor's share: whole waves, whether it holds 2, 3, 4 or 6 at once */
  pass_view view = pass_view_of(job.levels, pass);
  int64_t blocks = divide_up(pass_elements(&view), BLOCK);
  if (TOTALS > 0) blocks = least(blocks, least(MOST_PASS_PARTS, multiprocessors * WAVE_BLOCKS));
  run_pass<KIND><<<unsigned(blocks), BLOCK, 0, stream>>>(job, view);
  if constexpr (TOTALS > 0)
    combine_parts<KIND><<<1, BLOCK, 0, stream>>>(job.parts, int(blocks), &job.totals[pass.slot]);
}

static bool is_small(const multigrid_job *job, multigrid_pass pass) {
  return pass.kind <= PASS_RELAX && network_nodes(&job->levels[pass.level]) <= SMALL_LEVEL;
}

cudaError_t launch_multigrid_passes(cudaStream_t stream, int multiprocessors, const multigrid_job *job,
                                    const multigrid_pass *passes, int count) {
  for (int i = 0; i < count;) {
    pass_list small = {};
    while (i < count && small.count < pass_list::ROOM && is_small(job, passes[i]))
      small.item[small.count++] = passes[i++];
    if (small.count > 0) {
      run_small_passes<<<1, SMALL_BLOCK, 0, stream>>>(*job, small);
      continue;
    }
    switch (passes[i].kind) {
#define PASS_CASE(kind, totals)                                                                                        \
  case kind: launch_pass<kind, totals>(stream, multiprocessors, *job, passes[i]); break;
      MULTIGRID_PASSES(PASS_CASE)
#undef PASS_CASE
    }
    i++;
  }
  return cudaGetLastError();
}
