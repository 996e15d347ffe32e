/* From rows as they were read to entries in renumbered columns. Each kernel is one pass over 4 to 16 bytes an entry.
 * Counting uses integer atomics, whose totals do not depend on their order. */
#include "backend/cuda/kernel.cuh"

static __global__ void fill(double *to, int64_t count, double value) {
  if (thread_number() < count) to[thread_number()] = value;
}

/* Atomics on one address queue up, so a block counts the first columns by itself: in narrow data, that is all. */
static __global__ void count_columns(device_rows rows, uint32_t *count, int64_t columns) {
  constexpr int NEAR_COLUMNS = 4096;
  __shared__ uint32_t near[NEAR_COLUMNS];
  for (int j = threadIdx.x; j < NEAR_COLUMNS; j += BLOCK) near[j] = 0;
  __syncthreads();
  for (int64_t k = thread_number(); k < rows.entries; k += int64_t{gridDim.x} * BLOCK) {
    int32_t column = rows.column[k];
    if (column < NEAR_COLUMNS)
      atomicAdd(&near[column], 1);
    else
      atomicAdd(&count[column], 1);
  }
  __syncthreads();
  for (int j = threadIdx.x; j < least(NEAR_COLUMNS, columns); j += BLOCK) atomicAdd(&count[j], near[j]);
}

/* Turns each count into a key that sorts the fullest first. */
static __global__ void fullness_keys(uint32_t *count, uint32_t *column, int64_t columns) {
  int64_t j = thread_number();
  if (j >= columns) return;
  count[j] = EMPTY_COLUMN_KEY - count[j];
  column[j] = uint32_t(j);
}

static __global__ void invert(const uint32_t *order, uint32_t *place, int64_t count) {
  if (thread_number() < count) place[order[thread_number()]] = uint32_t(thread_number());
}

/* A warp takes a row. */
static __global__ void transposed_keys(device_rows rows, const uint32_t *place, int64_t bias_column, uint64_t *key) {
  int64_t row = thread_number() / WARP;
  if (row >= rows.rows) return;
  for (int64_t k = rows.start[row] + lane_number(), end = rows.start[row + 1]; k < end; k += WARP)
    key[k] = uint64_t{place[rows.column[k]]} << 32 | row;
  if (bias_column >= 0 && lane_number() == 0) key[rows.entries + row] = uint64_t{place[bias_column]} << 32 | row;
}

cudaError_t launch_fill(cudaStream_t stream, double *to, int64_t count, double value) {
  return launch(fill, count, stream, to, count, value);
}

cudaError_t launch_count_columns(cudaStream_t stream, int blocks, device_rows rows, uint32_t *count, int64_t columns) {
  return launch(count_columns, least(rows.entries, int64_t{blocks} * BLOCK), stream, rows, count, columns);
}

cudaError_t launch_fullness_keys(cudaStream_t stream, uint32_t *count, uint32_t *column, int64_t columns) {
  return launch(fullness_keys, columns, stream, count, column, columns);
}

cudaError_t launch_invert(cudaStream_t stream, const uint32_t *order, uint32_t *place, int64_t count) {
  return launch(invert, count, stream, order, place, count);
}

cudaError_t launch_transposed_keys(cudaStream_t stream, device_rows rows, const uint32_t *place, int64_t bias_column,
                                   uint64_t *key) {
  return launch(transposed_keys, rows.rows * WARP, stream, rows, place, bias_column, key);
}
