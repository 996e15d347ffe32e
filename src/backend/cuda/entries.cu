/* From a matrix as it was given to a list of entries. Each kernel is one pass over 4 to 32 bytes an entry. */
#include "backend/cuda/kernel.cuh"

static __global__ void fill(double *to, int64_t count, double value) {
  if (thread_number() < count) to[thread_number()] = value;
}

static __global__ void check_arrays(treadle_matrix_arrays arrays, arrays_verdict *verdict) {
  int64_t k = thread_number();
  if (arrays.start && k <= arrays_lines(&arrays) && !offset_is_sound(&arrays, k)) verdict->unsound = true;
  if (k >= arrays.entries) return;
  if (!index_is_sound(arrays.row_of, arrays.index_type, k, arrays.rows) ||
      !index_is_sound(arrays.column_of, arrays.index_type, k, arrays.columns))
    verdict->unsound = true;
  if (!verdict->not_all_ones && arrays_value(&arrays, k) != 1) verdict->not_all_ones = true;
}

static __global__ void list_arrays(treadle_matrix_arrays arrays, entry_list entries) {
  int64_t k = thread_number();
  if (k >= entries.count) return;
  auto ends_before = [&](int64_t line) { return index_at(arrays.start, arrays.start_type, line + 1) <= k; };
  uint64_t line =
      arrays.start ? first_not(arrays_lines(&arrays), ends_before) : index_at(arrays.row_of, arrays.index_type, k);
  uint64_t across = index_at(arrays.column_of ? arrays.column_of : arrays.row_of, arrays.index_type, k);
  entries.key[k] = line << KEY_OUTPUT | across;
  if (entries.value) set_entry_value(&entries, k, arrays_value(&arrays, k));
}

static __global__ void check_order(entry_list entries, arrays_verdict *verdict) {
  int64_t k = thread_number();
  if (k + 1 < entries.count && entries.key[k] > entries.key[k + 1]) verdict->unsorted = true;
}

/* A warp takes a row. */
static __global__ void list_rows(device_rows rows, int64_t bias_column, uint64_t *key) {
  int64_t row = thread_number() / WARP;
  if (row >= rows.rows) return;
  for (int64_t k = rows.start[row] + lane_number(), end = rows.start[row + 1]; k < end; k += WARP)
    key[k] = uint64_t(rows.column[k]) << KEY_OUTPUT | row;
  if (bias_column >= 0 && lane_number() == 0) key[rows.entries + row] = uint64_t(bias_column) << KEY_OUTPUT | row;
}

static __global__ void swap_key_halves(entry_list entries) {
  int64_t k = thread_number();
  if (k < entries.count) entries.key[k] = entries.key[k] << KEY_OUTPUT | entries.key[k] >> KEY_OUTPUT;
}

cudaError_t launch_fill(cudaStream_t stream, double *to, int64_t count, double value) {
  return launch(fill, count, stream, to, count, value);
}

cudaError_t launch_check_arrays(cudaStream_t stream, const treadle_matrix_arrays *arrays, arrays_verdict *verdict) {
  return launch(check_arrays, greatest(arrays->entries, arrays_lines(arrays) + 1), stream, *arrays, verdict);
}

cudaError_t launch_list_arrays(cudaStream_t stream, const treadle_matrix_arrays *arrays, entry_list entries,
                               arrays_verdict *verdict) {
  cudaError_t error = launch(list_arrays, entries.count, stream, *arrays, entries);
  return error ? error : launch(check_order, entries.count, stream, entries, verdict);
}

cudaError_t launch_list_rows(cudaStream_t stream, device_rows rows, int64_t bias_column, uint64_t *key) {
  return launch(list_rows, rows.rows * WARP, stream, rows, bias_column, key);
}

cudaError_t launch_swap_key_halves(cudaStream_t stream, entry_list entries) {
  return launch(swap_key_halves, entries.count, stream, entries);
}
