/* A thread's place in its block, and sums in a fixed order. NVRTC compiles this too. */
#pragma once

#include "backend/cuda/layout.h"
#include "backend/sweeps.h"

constexpr int BLOCK = USUAL_BLOCK;
constexpr int SWEEP_RESIDENT_BLOCKS = 4; /* on a multiprocessor, at a sweep's count of registers */
constexpr unsigned ALL_LANES = ~0U;

__device__ inline int64_t thread_number() { return int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline int lane_number() { return threadIdx.x % WARP; }

/* With these, the sums below take a compensated sum as they take a number. */
template <class real> __device__ real of_partner(real value, int distance) {
  return __shfl_xor_sync(ALL_LANES, value, distance);
}
__device__ inline compensated of_partner(compensated sum, int distance) {
  return {of_partner(sum.rounded, distance), of_partner(sum.lost, distance)};
}
__device__ inline void operator+=(compensated &sum, compensated other) { sum = compensated_join(sum, other); }

template <class real> __device__ real warp_sum(real value) {
  for (int distance = WARP / 2; distance > 0; distance /= 2) value += of_partner(value, distance);
  return value;
}

/* Every thread of a block of BLOCK must call it, and each gets the sum. */
template <class real> __device__ real block_sum(real value) {
  __shared__ real of_warp[BLOCK / WARP];
  value = warp_sum(value);
  __syncthreads();
  if (lane_number() == 0) of_warp[threadIdx.x / WARP] = value;
  __syncthreads();
  real sum = {};
  for (real part : of_warp) sum += part;
  return sum;
}

template <bool COMPENSATED = false> __device__ void store_block_sums(sweep_sums *to, sweep_sums sums) {
  if constexpr (COMPENSATED) {
    const compensated sum = block_sum(sums_as_compensated(sums));
    sums = {sum.rounded, sum.lost, 0};
  } else {
    sums = {block_sum(sums.first), block_sum(sums.second), block_sum(sums.third)};
  }
  if (threadIdx.x == 0) *to = sums;
}

/* One block adds up what many have stored. */
template <bool COMPENSATED = false>
__device__ void add_block_sums(sweep_sums *to, const sweep_sums *partial, int blocks) {
  sweep_sums sums = {};
  for (int b = threadIdx.x; b < blocks; b += BLOCK) sums = sums_join(COMPENSATED, sums, partial[b]);
  store_block_sums<COMPENSATED>(to, sums);
}
