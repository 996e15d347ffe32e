/* Adding a plane to a bundle, in four launches:
 *
 *   dot_planes    a block for each part of each plane     bound by memory: 8 bytes an element of every plane
 *   keep_planes   one block: the inner solver             bound by latency: about a microsecond a product
 *   mix_planes    a thread for each element               bound by memory: 8 bytes an element of a plane with a share
 *   add_squares   one block */
#include "backend/cuda/kernel.cuh"

constexpr int TEAM = 512, TEAM_WARPS = TEAM / WARP;
static_assert(TEAM >= MOST_PLANES, "team_mix gives each column a thread");

#define TEAM_FUNCTION static __device__ __forceinline__

TEAM_FUNCTION int team_rank() { return threadIdx.x; }
TEAM_FUNCTION int team_size() { return TEAM; }
TEAM_FUNCTION void team_wait() { __syncthreads(); }

TEAM_FUNCTION nominee warp_least(nominee best) {
  for (int distance = WARP / 2; distance > 0; distance /= 2)
    best = nominate(best, __shfl_xor_sync(ALL_LANES, best.key, distance),
                    __shfl_xor_sync(ALL_LANES, best.index, distance));
  return best;
}

/* Gives lane i the value of warp i, and further lanes `padding`. */
template <class T> TEAM_FUNCTION T among_warps(T value, T padding) {
  __shared__ T of_warp[TEAM_WARPS];
  team_wait();
  if (lane_number() == 0) of_warp[threadIdx.x / WARP] = value;
  team_wait();
  return lane_number() < TEAM_WARPS ? of_warp[lane_number()] : padding;
}

TEAM_FUNCTION double team_sum(double value) { return warp_sum(among_warps(warp_sum(value), 0.0)); }
TEAM_FUNCTION nominee team_least(nominee best) { return warp_least(among_warps(warp_least(best), no_nominee())); }

/* A few lanes share a row, so that many rows are in flight at once. */
TEAM_FUNCTION void team_dots(const double *table, int pitch, int rows, int columns, const double *x, double *y) {
  constexpr int LANES = 8;
  team_wait();
  for (int first = 0; first < rows; first += TEAM / LANES) {
    int row = first + threadIdx.x / LANES;
    double sum = 0;
#pragma unroll 8
    for (int j = row < rows ? threadIdx.x % LANES : columns; j < columns; j += LANES)
      sum += table[row * pitch + j] * x[j];
    for (int distance = LANES / 2; distance > 0; distance /= 2) sum += __shfl_xor_sync(ALL_LANES, sum, distance);
    if (row < rows && threadIdx.x % LANES == 0) y[row] = sum;
  }
  team_wait();
}

/* The team forms as many bands of `columns` threads as it can, and each band takes some of the rows. */
TEAM_FUNCTION void team_mix(const double *table, int pitch, int rows, int columns, const double *x, double *y) {
  __shared__ double partial[TEAM];
  int width = int(round_up(columns, WARP)), bands = TEAM / width, band = threadIdx.x / width, j = threadIdx.x % width;
  team_wait();
  double sum = 0;
#pragma unroll 8
  for (int row = band < bands && j < columns ? band : rows; row < rows; row += bands)
    sum += table[row * pitch + j] * x[row];
  partial[threadIdx.x] = sum;
  team_wait();
  if (threadIdx.x < columns) {
    for (int other = 1; other < bands; other++) sum += partial[other * width + j];
    y[j] = sum;
  }
  team_wait();
}

TEAM_FUNCTION void team_subtract_outer(double *table, int pitch, int rows, int columns, double scale, const double *x,
                                       const double *y) {
  for (int row = threadIdx.x / WARP; row < rows; row += TEAM_WARPS)
    for (int j = lane_number(); j < columns; j += WARP) table[row * pitch + j] -= scale * x[row] * y[j];
  team_wait();
}

#include "backend/plane_keeping.h"

/* Blocks of one part run together, so they share the new slope and the weights in the second cache. */
static __global__ void dot_planes(const __grid_constant__ plane_job job) {
  const double *slope = job.book->slope[blockIdx.x], *fresh = job.book->slope[job.book->summary.vacancy];
  double with_fresh = 0, with_weights = 0;
#pragma unroll 4
  for (int64_t i = blockIdx.y * BLOCK + threadIdx.x; i < job.length / 2; i += gridDim.y * BLOCK) {
    bundle<double, 2> own = load<2>(slope, i), other = load<2>(fresh, i), weight = load<2>(job.weight, i);
    with_fresh += own[0] * other[0] + own[1] * other[1];
    with_weights += own[0] * weight[0] + own[1] * weight[1];
  }
  with_fresh = block_sum(with_fresh), with_weights = block_sum(with_weights);
  if (threadIdx.x != 0) return;
  *plane_part(&job, blockIdx.y, blockIdx.x, 0) = with_fresh;
  *plane_part(&job, blockIdx.y, blockIdx.x, 1) = with_weights;
}

static __global__ void __launch_bounds__(TEAM) keep_planes(const __grid_constant__ plane_job job, int parts) {
  __shared__ inner_space space;
  planes_keep(&job, parts, &space);
}

static __global__ void mix_planes(const __grid_constant__ plane_job job, sweep_sums *partial) {
  __shared__ double share[MOST_PLANES];
  __shared__ const double *slope[MOST_PLANES];
  for (int j = threadIdx.x; j < job.count; j += BLOCK) share[j] = job.book->share[j], slope[j] = job.book->slope[j];
  __syncthreads();
  bool merges = job.book->summary.merged_share > 0;
  sweep_sums sums = {};
  for (int64_t i = thread_number(); i < job.length; i += gridDim.x * BLOCK) {
    if (merges) plane_merge_element(job.book, i);
    double mixed = 0;
#pragma unroll 16
    for (int j = 0; j < job.count; j++) mixed += share[j] * (share[j] > 0 ? slope[j][i] : 0);
    sums = sums_add(sums, plane_step_element(&job, job.step.type, i, mixed));
  }
  store_block_sums(&partial[blockIdx.x], sums);
}

static __global__ void add_squares(const sweep_sums *partial, int blocks, plane_book *book) {
  add_block_sums(&book->summary.squares, partial, blocks);
}

cudaError_t launch_add_plane(cudaStream_t stream, int multiprocessors, const plane_job *job, sweep_sums *partial) {
  constexpr int RESIDENT_BLOCKS = 8, LEAST_LOADS = 4; /* by a thread, below which a further part gains nothing */
  int resident = multiprocessors * RESIDENT_BLOCKS;
  int64_t worthwhile = least(MOST_PLANE_PARTS, divide_up(job->length, 2 * BLOCK * LEAST_LOADS));
  int parts = int(least(worthwhile, greatest(1, resident / job->count)));
  int blocks = int(least(least(resident, MOST_SWEEP_BLOCKS), divide_up(job->length, BLOCK)));
  dot_planes<<<dim3(job->count, parts), BLOCK, 0, stream>>>(*job);
  keep_planes<<<1, TEAM, 0, stream>>>(*job, parts);
  mix_planes<<<blocks, BLOCK, 0, stream>>>(*job, partial);
  add_squares<<<1, BLOCK, 0, stream>>>(partial, blocks, job->book);
  return cudaGetLastError();
}
