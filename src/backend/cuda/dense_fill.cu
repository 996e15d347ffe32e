/* Fills the dense layout. Bound by the cache's rate for scattered writes: one for each half of each cell. */
#include "backend/cuda/dense_cells.cuh"

static __device__ void store_entry(const dense_layout &x, int64_t row, int64_t column, double value) {
  store_value(x.values, quad_place(x, row / QUAD, column) * QUAD + row % QUAD, is_entry(value) ? value : 0);
}

static __global__ void clear_cells(split_values values, int64_t cells) {
  if (thread_number() < cells) store_value(values, thread_number(), NO_ENTRY);
}

cudaError_t launch_clear_dense(cudaStream_t stream, dense_layout x) {
  int64_t cells = x.tiles * tile_quads(&x) * QUAD;
  return launch(clear_cells, cells, stream, x.values, cells);
}

/* The length of the run of equal keys that starts at `first`, by doubling and then halving. */
static __device__ int64_t run_length(const entry_list &entries, int64_t first) {
  auto reaches = [&](int64_t k) { return first + k < entries.count && entries.key[first + k] == entries.key[first]; };
  int64_t last = 0, step = 1;
  for (; reaches(last + step); step *= 2) last += step;
  while (step /= 2)
    if (reaches(last + step)) last += step;
  return last + 1;
}

static __device__ double sum_values(const entry_list &entries, int64_t first, int64_t last, int step) {
  double sum = 0;
#pragma unroll 8
  for (int64_t k = first; k < last; k += step) sum += entry_value(&entries, k);
  return sum;
}

/* The thread of a cell's first entry adds up the cell. Its warp helps with a long run. */
static __global__ void place_entries(entry_list transposed, dense_layout x) {
  int64_t k = thread_number();
  bool heads = k < transposed.count && (k == 0 || transposed.key[k - 1] != transposed.key[k]);
  int64_t length = heads ? run_length(transposed, k) : 0;
  double sum = double(length);
  if (transposed.value) {
    if (length <= WARP) sum = sum_values(transposed, k, k + length, 1);
    if (unsigned asking = __ballot_sync(ALL_LANES, length > WARP)) { /* one lane at most: the run covers the rest */
      int64_t last = __shfl_sync(ALL_LANES, k + length, __ffs(asking) - 1);
      double shared = warp_sum(sum_values(transposed, k + __ffs(asking) - 1, last, WARP));
      if (length > WARP) sum = shared;
    }
  }
  if (heads) store_entry(x, uint32_t(transposed.key[k]), int64_t(transposed.key[k] >> 32), sum);
}

cudaError_t launch_place_entries(cudaStream_t stream, entry_list transposed, dense_layout x) {
  return launch(place_entries, transposed.count, stream, transposed, x);
}

static __global__ void place_cells(cell_window window, dense_layout x) {
  int64_t line = thread_number() / window.places, place = thread_number() % window.places;
  if (line >= window.lines) return;
  int64_t at = line * window.stride + place;
  double value = window.type == FLOAT64 ? static_cast<const double *>(window.values)[at]
                                        : static_cast<const float *>(window.values)[at];
  line += window.first_line, place += window.first_place;
  store_entry(x, window.by_rows ? line : place, window.by_rows ? place : line, value);
}

cudaError_t launch_place_cells(cudaStream_t stream, cell_window window, dense_layout x) {
  return launch(place_cells, window.lines * window.places, stream, window, x);
}
