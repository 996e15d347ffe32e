/* What the choice of a layout asks of sorted entries. Bound by the latency of binary searches. */
#include "backend/cuda/kernel.cuh"

static __device__ int64_t start_of(const entry_list &entries, uint64_t output) {
  return first_not(entries.count, [&](int64_t k) { return entries.key[k] >> KEY_OUTPUT < output; });
}

static __global__ void find_outputs(entry_list entries, int64_t outputs, int64_t *start, unsigned long long *longest) {
  int64_t i = thread_number();
  if (i > outputs) return;
  start[i] = start_of(entries, i);
  unsigned long long length = start_of(entries, i + 1) - start[i];
  if (length > *longest) atomicMax(longest, length);
}

static __global__ void count_banded(entry_list entries, int samples, unsigned long long *banded) {
  constexpr int CLOSE = 8;                          /* floats in a sector of the cache */
  constexpr uint64_t SCRAMBLE = 0x9e3779b97f4a7c15; /* an even stride could meet the same diagonal every time */
  if (thread_number() >= samples) return;
  int64_t k = int64_t(__umul64hi(thread_number() * SCRAMBLE, entries.count));
  uint64_t output = entries.key[k] >> KEY_OUTPUT;
  int64_t below = k - start_of(entries, output) + start_of(entries, output + 1);
  uint64_t straight_below = entries.key[k] + (uint64_t{1} << KEY_OUTPUT);
  if (below < entries.count && entries.key[below] - straight_below + CLOSE <= 2 * CLOSE) atomicAdd(banded, 1);
}

cudaError_t launch_find_outputs(cudaStream_t stream, entry_list entries, int64_t outputs, int64_t *start,
                                unsigned long long *longest) {
  return launch(find_outputs, outputs + 1, stream, entries, outputs, start, longest);
}

cudaError_t launch_count_banded(cudaStream_t stream, entry_list entries, int samples, unsigned long long *banded) {
  return launch(count_banded, samples, stream, entries, samples, banded);
}
