/* Reading and checking the arrays that a caller's matrix comes in. */
#ifndef TREADLE_BACKEND_ARRAYS_H
#define TREADLE_BACKEND_ARRAYS_H

#include "backend/vectors.h"
#include "treadle/matrix.h"

/* From this share of cells filled, a sparse format is laid out dense. A matrix of one precision has no copy of its
 * values to spare, so this is higher than DENSE_SHARE. */
#define ARRAYS_DENSE_SHARE (2.0 / 3)

PORTABLE bool arrays_are_dense(const treadle_matrix_arrays *arrays) {
  return arrays->format == TREADLE_DENSE_ROWS || arrays->format == TREADLE_DENSE_COLUMNS;
}

/* The rows of CSR or the columns of CSC: `start` has one more number than this. */
PORTABLE int64_t arrays_lines(const treadle_matrix_arrays *arrays) {
  return arrays->format == TREADLE_CSC ? arrays->columns : arrays->rows;
}

PORTABLE number_type number_type_of(treadle_number_type type) { return type == TREADLE_DOUBLE ? FLOAT64 : FLOAT32; }

PORTABLE int64_t index_bytes_of(treadle_index_type type) { return type == TREADLE_INT64 ? 8 : 4; }

PORTABLE int64_t index_at(const void *indices, treadle_index_type type, int64_t k) {
  return type == TREADLE_INT64 ? ((const int64_t *)indices)[k] : ((const int32_t *)indices)[k];
}

PORTABLE double arrays_value(const treadle_matrix_arrays *arrays, int64_t k) {
  if (!arrays->values) return 1;
  return arrays->type == TREADLE_DOUBLE ? ((const double *)arrays->values)[k] : ((const float *)arrays->values)[k];
}

/* Offsets run from 0 to the number of entries, and never fall. `line` goes up to arrays_lines(). */
PORTABLE bool offset_is_sound(const treadle_matrix_arrays *arrays, int64_t line) {
  int64_t offset = index_at(arrays->start, arrays->start_type, line);
  if (line == arrays_lines(arrays) && offset != arrays->entries) return false;
  return line == 0 ? offset == 0 : offset >= index_at(arrays->start, arrays->start_type, line - 1);
}

/* `indices` is NULL in a format that has none of that kind. */
PORTABLE bool index_is_sound(const void *indices, treadle_index_type type, int64_t k, int64_t bound) {
  return !indices || (uint64_t)index_at(indices, type, k) < (uint64_t)bound;
}

/* Refuses, with its place, the first offset or index of a sparse format that is not sound. They are on the host. */
treadle_status arrays_check_indices(treadle_context *context, const treadle_matrix_arrays *arrays);

#endif
