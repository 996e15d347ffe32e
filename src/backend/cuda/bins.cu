/* Planning the bins that layout.h draws. A block takes one bin, and reads its keys twice.
 * Atomics decide where in its bin an input lies, which changes no sum: the order of the entries stays as it is. */
#include "backend/cuda/kernel.cuh"

template <class Visit> static __device__ void for_bin_entries(const bin_parts &parts, Visit visit) {
  int64_t first = blockIdx.x * parts.bin_entries, last = least(first + parts.bin_entries, parts.entries.count);
  for (int64_t k = first + threadIdx.x; k < last; k += BLOCK) visit(k, uint32_t(parts.entries.key[k]));
}

static __global__ void count_parts(bin_parts parts, bin_plan plan) {
  __shared__ uint32_t count[MOST_BINNED_PANELS];
  for (int panel = threadIdx.x; panel < plan.panels; panel += BLOCK) count[panel] = 0;
  __syncthreads();
  for_bin_entries(parts, [&](int64_t, uint32_t input) { atomicAdd(&count[input / parts.width], 1); });
  __syncthreads();
  for (int panel = threadIdx.x; panel < plan.panels; panel += BLOCK)
    parts.part_start[panel * plan.bins + blockIdx.x] = divide_up(count[panel], parts.sector_numbers);
}

static __global__ void place_parts(bin_parts parts, bin_plan plan, uint64_t *key) {
  __shared__ uint32_t taken, next[MOST_BINNED_PANELS], shift[MOST_BINNED_PANELS]; /* from a bin's place to the plan's */
  if (threadIdx.x == 0) taken = blockIdx.x * (parts.width / parts.sector_numbers);
  __syncthreads();
  for (int panel = threadIdx.x; panel < plan.panels; panel += BLOCK) {
    const int64_t *start = parts.part_start + panel * plan.bins + blockIdx.x;
    uint32_t first = uint32_t(start[0]), sectors = uint32_t(start[1]) - first, target = atomicAdd(&taken, sectors);
    for (uint32_t i = 0; i < sectors; i++) plan.target[first + i] = target + i;
    next[panel] = target * parts.sector_numbers;
    shift[panel] = (first - target) * parts.sector_numbers;
  }
  for (int panel = threadIdx.x; blockIdx.x == 0 && panel <= plan.panels; panel += BLOCK)
    plan.first_sector[panel] = parts.part_start[panel * plan.bins];
  __syncthreads();
  for_bin_entries(parts, [&](int64_t k, uint32_t input) {
    uint32_t panel = input / parts.width, place = atomicAdd(&next[panel], 1);
    plan.index[place + shift[panel]] = uint16_t(input % parts.width);
    key[k] = parts.entries.key[k] - input + place;
  });
}

cudaError_t launch_count_parts(cudaStream_t stream, bin_parts parts, bin_plan plan) {
  return launch(count_parts, plan.bins * BLOCK, stream, parts, plan);
}

cudaError_t launch_plan_bins(cudaStream_t stream, bin_parts parts, bin_plan plan, uint64_t *key) {
  return launch(place_parts, plan.bins * BLOCK, stream, parts, plan, key);
}
