/* The passes of ranked_passes.h. Below some millions of members the arrays stay in the cache, and the time is that of
 * the launches. The scan is not CUB's, whose order of adding varies from run to run. */
#include "backend/cuda/kernel.cuh"
#include "backend/cuda/ranked_launch.h"

static int blocks_for(int64_t count) { return int(least(MOST_RANKED_BLOCKS, divide_up(count, BLOCK))); }

static __global__ void find_frame(const __grid_constant__ ranked_pass pass) {
  __shared__ double sample[FRAME_SAMPLES], sorted[FRAME_SAMPLES];
  int k = threadIdx.x;
  sample[k] = frame_sample(&pass, k);
  __syncthreads();
  sorted[frame_sample_place(sample, k)] = sample[k];
  __syncthreads();
  if (k == 0) *pass.frame = frame_of_sorted(sorted);
}

cudaError_t launch_find_frame(cudaStream_t stream, const ranked_pass *pass) {
  find_frame<<<1, FRAME_SAMPLES, 0, stream>>>(*pass);
  return cudaGetLastError();
}

static __global__ void set_keys(const __grid_constant__ ranked_pass pass, int word) {
  if (thread_number() < pass.list.members) set_key(&pass, thread_number(), word);
}

cudaError_t launch_set_keys(cudaStream_t stream, const ranked_pass *pass, int word) {
  return launch(set_keys, pass->list.members, stream, *pass, word);
}

/* A scan takes `count` terms, and hands on the sum up to each. Every block has one stretch of them. */

struct upper_scan {
  using number = int32_t;
  int64_t count;
  __device__ number term(const ranked_pass &pass, int64_t k) const { return is_upper(pass.order[0][k]); }
  __device__ void take(const ranked_pass &pass, int64_t k, number sum) const { tally_member_pairs(&pass, k, sum); }
};

struct gain_scan {
  using number = double;
  int64_t count, first;
  bool positive;
  __device__ number term(const ranked_pass &pass, int64_t k) const { return gain_at(&pass, first + k); }
  __device__ void take(const ranked_pass &pass, int64_t k, number sum) const {
    gain_sums(&pass, positive)[k + 1] = sum;
  }
};

/* Every thread of the block must call it. Each gets `carry` plus the values up to its own, and `carry` gains all. */
template <class number> static __device__ number block_running_sum(number value, number &carry) {
  __shared__ number of_warp[BLOCK / WARP];
  for (int distance = 1; distance < WARP; distance *= 2) {
    number earlier = __shfl_up_sync(ALL_LANES, value, distance);
    if (lane_number() >= distance) value += earlier;
  }
  __syncthreads();
  if (lane_number() == WARP - 1) of_warp[threadIdx.x / WARP] = value;
  __syncthreads();
  for (unsigned warp = 0; warp < BLOCK / WARP; warp++) {
    if (warp == threadIdx.x / WARP) value += carry;
    carry += of_warp[warp];
  }
  return value;
}

template <class Scan>
static __global__ void sum_stretches(const __grid_constant__ ranked_pass pass, Scan scan, int64_t stretch) {
  using number = typename Scan::number;
  int64_t first = blockIdx.x * stretch, last = least(first + stretch, scan.count);
  number sum = 0;
  for (int64_t k = first + threadIdx.x; k < last; k += BLOCK) sum += scan.term(pass, k);
  sum = block_sum(sum);
  if (threadIdx.x == 0) static_cast<number *>(pass.work)[blockIdx.x] = sum;
}

template <class Scan>
static __global__ void scan_stretches(const __grid_constant__ ranked_pass pass, Scan scan, int64_t stretch) {
  using number = typename Scan::number;
  number carry = 0;
  for (unsigned b = threadIdx.x; b < blockIdx.x; b += BLOCK) carry += static_cast<const number *>(pass.work)[b];
  carry = block_sum(carry);
  for (int64_t done = 0; done < stretch; done += BLOCK) {
    int64_t k = blockIdx.x * stretch + done + threadIdx.x;
    number sum = block_running_sum(k < scan.count ? scan.term(pass, k) : 0, carry);
    if (k < scan.count) scan.take(pass, k, sum);
  }
}

template <class Scan> static void launch_scan(cudaStream_t stream, const ranked_pass *pass, Scan scan) {
  int64_t stretch = round_up(divide_up(scan.count, MOST_RANKED_BLOCKS), BLOCK);
  unsigned blocks = unsigned(divide_up(scan.count, stretch));
  sum_stretches<<<blocks, BLOCK, 0, stream>>>(*pass, scan, stretch);
  scan_stretches<<<blocks, BLOCK, 0, stream>>>(*pass, scan, stretch);
}

cudaError_t launch_tally_pairs(cudaStream_t stream, const ranked_pass *pass) {
  launch_scan(stream, pass, upper_scan{pass->list.members});
  return cudaGetLastError();
}

/* Every thread of the block must call it. */
static __device__ void store_worst_of_block(labelling *to, labelling own) {
  __shared__ labelling worst[BLOCK];
  worst[threadIdx.x] = own;
  for (unsigned half = BLOCK / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) worst[threadIdx.x] = worse_labelling(worst[threadIdx.x], worst[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) *to = worst[0];
}

static __global__ void search_labellings(const __grid_constant__ ranked_pass pass) {
  labelling own = worst_labelling_of_part(&pass, thread_number(), gridDim.x * BLOCK);
  store_worst_of_block(static_cast<labelling *>(pass.work) + blockIdx.x, own);
}

static __global__ void choose_labelling(const __grid_constant__ ranked_pass pass, int blocks) {
  labelling own = no_labelling();
  for (int b = threadIdx.x; b < blocks; b += BLOCK) own = worse_labelling(own, static_cast<labelling *>(pass.work)[b]);
  store_worst_of_block(pass.worst, own);
}

static __global__ void tally_labels(const __grid_constant__ ranked_pass pass) {
  if (thread_number() < pass.list.members) tally_member_label(&pass, thread_number());
}

cudaError_t launch_tally_labelling(cudaStream_t stream, const ranked_pass *pass) {
  launch_scan(stream, pass, gain_scan{positives_of(pass), 0, true});
  launch_scan(stream, pass, gain_scan{negatives_of(pass), positives_of(pass), false});
  int blocks = blocks_for(positives_of(pass) + 1);
  search_labellings<<<blocks, BLOCK, 0, stream>>>(*pass);
  choose_labelling<<<1, BLOCK, 0, stream>>>(*pass, blocks);
  return launch(tally_labels, pass->list.members, stream, *pass);
}

static __global__ void sum_rows(const __grid_constant__ ranked_pass pass) {
  sweep_sums sums = {};
  for (int64_t row = thread_number(); row < pass.list.rows; row += gridDim.x * BLOCK)
    sums = sums_add(sums, ranked_row(&pass, row));
  store_block_sums(static_cast<sweep_sums *>(pass.work) + blockIdx.x, sums);
}

static __global__ void finish_sums(const __grid_constant__ ranked_pass pass, int blocks) {
  sweep_sums sums = {};
  for (int b = threadIdx.x; b < blocks; b += BLOCK) sums = sums_add(sums, static_cast<sweep_sums *>(pass.work)[b]);
  store_block_sums(pass.at.sums, sums);
  if (threadIdx.x == 0) store_ranked_sums(&pass, *pass.at.sums);
}

cudaError_t launch_sum_ranked_rows(cudaStream_t stream, const ranked_pass *pass) {
  int blocks = blocks_for(pass->list.rows);
  sum_rows<<<blocks, BLOCK, 0, stream>>>(*pass);
  finish_sums<<<1, BLOCK, 0, stream>>>(*pass, blocks);
  return cudaGetLastError();
}
