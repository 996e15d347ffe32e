/* The trapezoid rule on the GPU: Treadle against the textbook's three kernels, and against one written by hand for
 * each formula.
 *
 * The textbook's are given every advantage: they work in float, and only the kernel is timed, not the clearing before
 * it nor the adding of its blocks' sums. A hand-written one is timed as Treadle is, until the host has the value. */
#include "measure.h"

#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

constexpr int BLOCK = 256, WARP = 32;

static void require(cudaError_t error) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "%s\n", cudaGetErrorString(error));
  exit(1);
}

/* The ladder, for x^2. A thread takes one trapezoid. */

__device__ float own_trapezoid(int intervals, float step) {
  const int i = blockIdx.x * BLOCK + threadIdx.x;
  const float left = i * step, right = left + step;
  return i < intervals ? (left * left + right * right) * (step / 2) : 0;
}

/* Bound by one address. The sum also stalls, once a term is below half a unit in its last place. */
__global__ void global_atomic(int intervals, float step, float *sums) {
  atomicAdd(sums, own_trapezoid(intervals, step));
}

/* Bound by one address of shared memory in each block. */
__global__ void block_atomics(int intervals, float step, float *sums) {
  __shared__ float total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, own_trapezoid(intervals, step));
  __syncthreads();
  if (threadIdx.x == 0) sums[blockIdx.x] = total;
}

/* Bound by its barriers, and by starting a block for every 256 terms. */
__global__ void shared_tree(int intervals, float step, float *sums) {
  __shared__ float terms[BLOCK];
  terms[threadIdx.x] = own_trapezoid(intervals, step);
#pragma unroll
  for (int active = BLOCK / 2; active > 0; active /= 2) {
    __syncthreads();
    if (threadIdx.x < active) terms[threadIdx.x] += terms[threadIdx.x + active];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = terms[0];
}

template <void (*kernel)(int, float, float *)> outcome by_textbook(const trapezoid_job *job) {
  std::vector<float> sums((job->intervals + BLOCK - 1) / BLOCK);
  const size_t bytes = sums.size() * sizeof(float);
  float *on_card = nullptr, milliseconds = 0;
  cudaEvent_t started, finished;
  require(cudaEventCreate(&started));
  require(cudaEventCreate(&finished));
  require(cudaMalloc(&on_card, bytes));
  require(cudaMemset(on_card, 0, bytes));
  require(cudaEventRecord(started));
  kernel<<<unsigned(sums.size()), BLOCK>>>(int(job->intervals), float(job->upper / job->intervals), on_card);
  require(cudaGetLastError());
  require(cudaEventRecord(finished));
  require(cudaMemcpy(sums.data(), on_card, bytes, cudaMemcpyDeviceToHost));
  require(cudaEventElapsedTime(&milliseconds, started, finished));
  require(cudaFree(on_card));
  require(cudaEventDestroy(started));
  require(cudaEventDestroy(finished));
  return {milliseconds, std::accumulate(sums.begin(), sums.end(), 0.0)};
}

/* By hand: a grid that just fills the card, each node once, sums in registers, and no conversion in the loop. */

template <class formula> __global__ void by_hand(int intervals, double step, double *block_sums) {
  __shared__ double of_warp[BLOCK / WARP];
  const int first = blockIdx.x * BLOCK + threadIdx.x + 1, threads = gridDim.x * BLOCK;
  double sum = first == 1 ? (formula::at(0) + formula::at(intervals * step)) / 2 : 0, position = first;
#pragma unroll 4
  for (int i = first; i < intervals; i += threads, position += threads) sum += formula::at(position * step);
  for (int distance = WARP / 2; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x % WARP == 0) of_warp[threadIdx.x / WARP] = sum;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int warp = 1; warp < BLOCK / WARP; warp++) sum += of_warp[warp];
  block_sums[blockIdx.x] = sum;
}

template <class formula> void compare(trapezoid_job job, const char *text, double upper) {
  static int blocks;
  static double *sums; /* on the host, where the kernel writes them */
  int multiprocessors = 0;
  require(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  require(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, by_hand<formula>, BLOCK, 0));
  blocks *= multiprocessors;
  require(cudaMallocHost(&sums, blocks * sizeof(double)));
  const auto run = [](const trapezoid_job *given) {
    const double started = now_milliseconds(), step = given->upper / given->intervals;
    by_hand<formula><<<blocks, BLOCK>>>(int(given->intervals), step, sums);
    require(cudaGetLastError());
    require(cudaStreamSynchronize(nullptr));
    const double value = step * std::accumulate(sums, sums + blocks, 0.0);
    return outcome{now_milliseconds() - started, value};
  };
  job.formula = text;
  job.upper = upper;
  measure("treadle", by_treadle, &job);
  measure("by hand", run, &job);
  require(cudaFreeHost(sums));
}

#define DEFINE_FORMULA(name, text, expression, upper)                                                                  \
  struct name {                                                                                                        \
    static __device__ double at(double x) { return expression; }                                                       \
  };
EACH_FORMULA(DEFINE_FORMULA)

int main(int argument_count, char **arguments) {
  trapezoid_job job = start_job(argument_count, arguments, "gpu");
  job.formula = "x^2";
  job.upper = 1;
  measure("one global atomic", by_textbook<global_atomic>, &job);
  measure("atomics within a block", by_textbook<block_atomics>, &job);
  measure("shared-memory tree", by_textbook<shared_tree>, &job);
#define COMPARE(name, text, expression, upper) compare<name>(job, text, upper);
  EACH_FORMULA(COMPARE)
  job.intervals = 2;
  measure("treadle, 2 intervals", by_treadle, &job);
  treadle_context_destroy(job.context);
  return 0;
}
