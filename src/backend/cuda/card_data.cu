/* Reads a data set that the caller keeps on the card, in any format. Each kernel is one pass over its arrays. */
#include "backend/cuda/kernel.cuh"

struct cell {
  int64_t row, column;
};

static __device__ cell cell_of(const treadle_matrix_arrays &arrays, int64_t k) {
  if (arrays.format == TREADLE_DENSE_ROWS) return {k / arrays.columns, k % arrays.columns};
  if (arrays.format == TREADLE_DENSE_COLUMNS) return {k % arrays.rows, k / arrays.rows};
  auto ends_before = [&](int64_t line) { return index_at(arrays.start, arrays.start_type, line + 1) <= k; };
  int64_t line = arrays.start ? first_not(arrays_lines(&arrays), ends_before) : 0;
  return {arrays.row_of ? index_at(arrays.row_of, arrays.index_type, k) : line,
          arrays.column_of ? index_at(arrays.column_of, arrays.index_type, k) : line};
}

static __device__ double value_of(const treadle_matrix_arrays &arrays, int64_t k) {
  if (!arrays_are_dense(&arrays)) return arrays_value(&arrays, k);
  int64_t length = arrays.format == TREADLE_DENSE_ROWS ? arrays.columns : arrays.rows;
  return arrays_value(&arrays, arrays.stride == length ? k : k / length * arrays.stride + k % length);
}

static __device__ unsigned long long magnitude_bits(double value) { return __double_as_longlong(value) & INT64_MAX; }

/* Few threads beat the records so far, so few reach an atomic. */
static __global__ void survey_values(treadle_matrix_arrays arrays, value_survey *survey) {
  if (thread_number() >= arrays.entries) return;
  double value = value_of(arrays, thread_number());
  unsigned long long bits = magnitude_bits(value);
  if (bits > survey->largest) atomicMax(&survey->largest, bits);
  if (bits > 0 && bits < survey->smallest) atomicMin(&survey->smallest, bits);
  if (value != 1 && !survey->not_all_ones) survey->not_all_ones = true;
}

/* Whole numbers add to the same totals in any order. */
static __global__ void survey_rows(treadle_matrix_arrays arrays, unsigned long long *row_totals, value_survey *survey) {
  int64_t k = thread_number();
  if (k >= arrays.entries) return;
  double value = value_of(arrays, k), share = fabs(value) / __longlong_as_double(survey->largest);
  unsigned long long row = cell_of(arrays, k).row;
  if (magnitude_bits(value) == survey->largest && row < survey->row_of_largest) atomicMin(&survey->row_of_largest, row);
  if (!(share > 0)) return;
  unsigned long long units = 1 + uint64_t(UNITS_IN_LARGEST * (arrays_are_dense(&arrays) ? share * share : share));
  unsigned long long total = atomicAdd(&row_totals[row], units) + units;
  if (total > survey->longest_row) atomicMax(&survey->longest_row, total);
}

static __global__ void list_cells(treadle_matrix_arrays arrays, int64_t bias_column, entry_list entries) {
  int64_t k = thread_number();
  if (k >= entries.count) return;
  cell place = k < arrays.entries ? cell_of(arrays, k) : cell{k - arrays.entries, bias_column};
  entries.key[k] = uint64_t(place.column) << KEY_OUTPUT | place.row;
  if (entries.value && k < arrays.entries) set_entry_value(&entries, k, value_of(arrays, k));
}

cudaError_t launch_survey_values(cudaStream_t stream, const treadle_matrix_arrays *arrays,
                                 unsigned long long *row_totals, value_survey *survey) {
  cudaError_t error = launch(survey_values, arrays->entries, stream, *arrays, survey);
  return error ? error : launch(survey_rows, arrays->entries, stream, *arrays, row_totals, survey);
}

cudaError_t launch_list_cells(cudaStream_t stream, const treadle_matrix_arrays *arrays, int64_t bias_column,
                              entry_list entries) {
  return launch(list_cells, entries.count, stream, *arrays, bias_column, entries);
}
