/* Matrix Market files, as doubles and as floats. */
#include "base/error.h"
#include "harness.h"
#include "io/number_type.h"
#include "treadle/matrix_files.h"

static void check_indices(const int32_t *indices, int64_t count, int64_t limit) {
  for (int64_t i = 0; i < count; i++) CHECK(indices[i] >= 0 && indices[i] < limit);
}

static treadle_status read_as(treadle_context *context, const char *path, treadle_number_type type,
                              digester *contents) {
  treadle_matrix_arrays arrays = TREADLE_MATRIX_ARRAYS_INIT;
  TRY(treadle_matrix_arrays_read(context, path, type, &arrays));
  check_indices(arrays.row_of, arrays.entries, arrays.rows);
  check_indices(arrays.column_of, arrays.entries, arrays.columns);
  ADD_VALUE(contents, arrays.rows);
  ADD_VALUE(contents, arrays.columns);
  add_array(contents, arrays.row_of, arrays.entries, sizeof(int32_t));
  add_array(contents, arrays.column_of, arrays.entries, sizeof(int32_t));
  int64_t values = arrays.format == TREADLE_COO ? arrays.entries : arrays.rows * arrays.columns;
  CHECK(arrays.values || arrays.format == TREADLE_COO || values == 0);
  add_array(contents, arrays.values, values, stored_bytes(type));
  treadle_matrix_arrays_release(&arrays);
  return TREADLE_OK;
}

static treadle_status read_doubles(treadle_context *context, const char *path, digester *contents) {
  return read_as(context, path, TREADLE_DOUBLE, contents);
}

static treadle_status read_floats(treadle_context *context, const char *path, digester *contents) {
  return read_as(context, path, TREADLE_FLOAT, contents);
}

void fuzz(treadle_context *context, fuzz_input input) {
  const char *path = file_holding(input);
  if (check_reading(context, read_doubles, path)) check_reading(context, read_floats, path);
}
