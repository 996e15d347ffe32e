/* Renumbering rows or columns from the fullest. Bound by 8 or 16 bytes an entry, and by a scattered access for each.
 * Counting uses integer atomics, whose totals do not depend on their order. */
#include "backend/cuda/kernel.cuh"

/* Atomics on one address queue up, so a block counts the first lines by itself: in narrow data, that is all. */
static __global__ void count_lines(entry_list entries, key_half half, uint32_t *count, int64_t lines) {
  constexpr int NEAR_LINES = 4096;
  __shared__ uint32_t near[NEAR_LINES];
  for (int j = threadIdx.x; j < NEAR_LINES; j += BLOCK) near[j] = 0;
  __syncthreads();
  for (int64_t k = thread_number(); k < entries.count; k += int64_t{gridDim.x} * BLOCK) {
    uint32_t line = uint32_t(entries.key[k] >> half);
    if (line < NEAR_LINES)
      atomicAdd(&near[line], 1);
    else
      atomicAdd(&count[line], 1);
  }
  __syncthreads();
  for (int j = threadIdx.x; j < least(NEAR_LINES, lines); j += BLOCK) atomicAdd(&count[j], near[j]);
}

/* Turns each count into a key that sorts the fullest first. */
static __global__ void fullness_keys(uint32_t *count, uint32_t *line, int64_t lines) {
  int64_t j = thread_number();
  if (j >= lines) return;
  count[j] = EMPTY_FULLNESS_KEY - min(count[j], EMPTY_FULLNESS_KEY);
  line[j] = uint32_t(j);
}

static __global__ void total_ranking(const uint32_t *key, int64_t lines, int64_t fullest, ranking_totals *totals) {
  int64_t j = thread_number();
  if (j == 0) totals->used = first_not(lines, [&](int64_t i) { return key[i] < EMPTY_FULLNESS_KEY; });
  unsigned long long entries =
      warp_sum<unsigned long long>(j < least(lines, fullest) ? EMPTY_FULLNESS_KEY - key[j] : 0);
  if (lane_number() == 0) atomicAdd(&totals->fullest_entries, entries);
}

static __global__ void invert(const uint32_t *order, uint32_t *place, int64_t count) {
  if (thread_number() < count) place[order[thread_number()]] = uint32_t(thread_number());
}

static __global__ void renumber(entry_list entries, key_half half, const uint32_t *place) {
  int64_t k = thread_number();
  if (k >= entries.count) return;
  uint32_t line = uint32_t(entries.key[k] >> half);
  entries.key[k] ^= uint64_t{line ^ place[line]} << half;
}

cudaError_t launch_count_lines(cudaStream_t stream, int blocks, entry_list entries, key_half half, uint32_t *count,
                               int64_t lines) {
  return launch(count_lines, least(entries.count, int64_t{blocks} * BLOCK), stream, entries, half, count, lines);
}

cudaError_t launch_fullness_keys(cudaStream_t stream, uint32_t *count, uint32_t *line, int64_t lines) {
  return launch(fullness_keys, lines, stream, count, line, lines);
}

cudaError_t launch_total_ranking(cudaStream_t stream, const uint32_t *sorted_keys, int64_t lines, int64_t fullest,
                                 ranking_totals *totals) {
  return launch(total_ranking, greatest(1, fullest), stream, sorted_keys, lines, fullest, totals);
}

cudaError_t launch_invert(cudaStream_t stream, const uint32_t *order, uint32_t *place, int64_t count) {
  return launch(invert, count, stream, order, place, count);
}

cudaError_t launch_renumber(cudaStream_t stream, entry_list entries, key_half half, const uint32_t *place) {
  return launch(renumber, entries.count, stream, entries, half, place);
}
