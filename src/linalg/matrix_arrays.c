#include "linalg/matrix_arrays.h"

#include "base/error.h"
#include "base/memory.h"

/* Far more than any memory holds, and few enough that no count of bytes overflows. */
#define MOST_NUMBERS ((int64_t)1 << 48)

static treadle_status check_choice(treadle_context *context, const char *name, int choice, int last) {
  if (choice >= 0 && choice <= last) return TREADLE_OK;
  return FAIL(context, TREADLE_ERROR_ARGUMENT, "the matrix's %s is %d, which is unknown", name, choice);
}

static treadle_status check_size(treadle_context *context, const char *name, int64_t size, int64_t most) {
  if (size >= 0 && size <= most) return TREADLE_OK;
  return FAIL(context, TREADLE_ERROR_ARGUMENT, "the matrix has %lld %s, but must have from 0 to %lld", (long long)size,
              name, (long long)most);
}

static treadle_status check_array(treadle_context *context, const char *name, const void *array, int64_t count,
                                  int64_t item_bytes) {
  if (!array && count > 0) return FAIL(context, TREADLE_ERROR_ARGUMENT, "the matrix's %s is NULL", name);
  if ((uintptr_t)array % (uintptr_t)item_bytes == 0) return TREADLE_OK;
  return FAIL(context, TREADLE_ERROR_ARGUMENT, "the matrix's %s is not aligned to its numbers of %d bytes", name,
              (int)item_bytes);
}

static treadle_status check_values(treadle_context *context, const treadle_matrix_arrays *arrays, int64_t count) {
  return check_array(context, "values", arrays->values, count, (int64_t)number_bytes(number_type_of(arrays->type)));
}

static treadle_status accept_dense(treadle_context *context, treadle_matrix_arrays *arrays) {
  bool by_rows = arrays->format == TREADLE_DENSE_ROWS;
  int64_t lines = by_rows ? arrays->rows : arrays->columns, length = by_rows ? arrays->columns : arrays->rows;
  if (arrays->stride == 0) arrays->stride = length;
  if (arrays->stride < length)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the matrix's stride is %lld, but each %s has %lld cells",
                (long long)arrays->stride, by_rows ? "row" : "column", (long long)length);
  if (arrays->stride > MOST_NUMBERS / greatest(1, lines))
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the matrix is too large: %lld %s with a stride of %lld",
                (long long)lines, by_rows ? "rows" : "columns", (long long)arrays->stride);
  arrays->start = arrays->row_of = arrays->column_of = NULL;
  arrays->start_type = arrays->index_type = TREADLE_INT32;
  arrays->entries = lines * length;
  if (arrays->entries == 0) arrays->format = TREADLE_COO;
  return check_values(context, arrays, arrays->entries);
}

static treadle_status accept_sparse(treadle_context *context, treadle_matrix_arrays *arrays) {
  TRY(check_size(context, "entries", arrays->entries, MOST_NUMBERS));
  TRY(check_choice(context, "index_type", (int)arrays->index_type, TREADLE_INT64));
  int64_t index_bytes = index_bytes_of(arrays->index_type);
  if (arrays->format == TREADLE_COO) {
    arrays->start = NULL;
    arrays->start_type = TREADLE_INT32;
  } else {
    TRY(check_choice(context, "start_type", (int)arrays->start_type, TREADLE_INT64));
    TRY(check_array(context, "start", arrays->start, arrays_lines(arrays) + 1, index_bytes_of(arrays->start_type)));
  }
  if (arrays->format == TREADLE_CSR)
    arrays->row_of = NULL;
  else
    TRY(check_array(context, "row_of", arrays->row_of, arrays->entries, index_bytes));
  if (arrays->format == TREADLE_CSC)
    arrays->column_of = NULL;
  else
    TRY(check_array(context, "column_of", arrays->column_of, arrays->entries, index_bytes));
  TRY(check_values(context, arrays, 0));
  return arrays->memory == TREADLE_HOST ? arrays_check_indices(context, arrays) : TREADLE_OK;
}

treadle_status matrix_arrays_accept(treadle_context *context, const treadle_matrix_arrays *given,
                                    treadle_matrix_arrays *arrays) {
  if (!given) return FAIL(context, TREADLE_ERROR_ARGUMENT, "the matrix's arrays are NULL");
  if (given->size == 0)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the arrays' size is 0: start from TREADLE_MATRIX_ARRAYS_INIT");
  *arrays = (treadle_matrix_arrays)TREADLE_MATRIX_ARRAYS_INIT;
  copy_versioned(arrays, given);
  TRY(check_choice(context, "format", (int)arrays->format, TREADLE_DENSE_COLUMNS));
  TRY(check_choice(context, "type", (int)arrays->type, TREADLE_DOUBLE));
  TRY(check_choice(context, "memory", (int)arrays->memory, TREADLE_CARD));
  TRY(check_size(context, "rows", arrays->rows, INT32_MAX));
  TRY(check_size(context, "columns", arrays->columns, INT32_MAX));
  return arrays_are_dense(arrays) ? accept_dense(context, arrays) : accept_sparse(context, arrays);
}
