/* Public matrices and vectors, from and to the files that src/io reads and writes. */
#include "treadle/matrix_files.h"

#include "backend/gpu.h"
#include "base/error.h"
#include "base/memory.h"
#include "io/arrays/npz_matrix.h"
#include "io/mtx_read.h"
#include "io/number_type.h"
#include "io/vector_file.h"

#include <stdlib.h>

static treadle_status start_reading(treadle_context *context, const char *path, treadle_number_type type) {
  if (!path) return FAIL(context, TREADLE_ERROR_ARGUMENT, "the path is NULL");
  if (type != TREADLE_FLOAT && type != TREADLE_DOUBLE)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the type must be TREADLE_FLOAT or TREADLE_DOUBLE, not %d", (int)type);
  if (context->device == DEVICE_GPU) gpu_start(context);
  return TREADLE_OK;
}

static treadle_status read_matrix(input_file *input, treadle_number_type type, treadle_matrix_arrays *arrays) {
  if (npz_is_next(input)) return npz_read_matrix(input, type, arrays);
  mtx_header header;
  TRY(input_expect_text(input));
  TRY(mtx_read_header(input, &header));
  return mtx_read_entries(input, &header, type, arrays);
}

treadle_status treadle_matrix_arrays_read(treadle_context *context, const char *path, treadle_number_type type,
                                          treadle_matrix_arrays *arrays) {
  if (!arrays || arrays->size == 0)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the arrays must start from TREADLE_MATRIX_ARRAYS_INIT");
  TRY(start_reading(context, path, type));
  input_file input;
  treadle_matrix_arrays read = TREADLE_MATRIX_ARRAYS_INIT;
  treadle_status status = input_open_any(context, path, &input);
  if (status == TREADLE_OK) status = read_matrix(&input, type, &read);
  status = input_finish(&input, status);
  copy_versioned(arrays, &read);
  return status;
}

void treadle_matrix_arrays_release(treadle_matrix_arrays *arrays) {
  if (!arrays) return;
  free((void *)arrays->row_of);
  free((void *)arrays->column_of);
  free((void *)arrays->values);
  arrays->row_of = arrays->column_of = arrays->values = NULL;
}

treadle_status treadle_matrix_read(treadle_context *context, const char *path, treadle_number_type type,
                                   treadle_matrix **prepared) {
  treadle_matrix_arrays arrays = TREADLE_MATRIX_ARRAYS_INIT;
  if (!prepared) return FAIL(context, TREADLE_ERROR_ARGUMENT, "the place for the matrix is NULL");
  *prepared = NULL;
  TRY(treadle_matrix_arrays_read(context, path, type, &arrays));
  treadle_status status = treadle_matrix_prepare(context, &arrays, prepared);
  treadle_matrix_arrays_release(&arrays);
  return status;
}

treadle_status treadle_vector_read(treadle_context *context, const char *path, treadle_number_type type,
                                   treadle_vector **vector) {
  host_vector read;
  treadle_vector *made = NULL;
  if (!vector) return FAIL(context, TREADLE_ERROR_ARGUMENT, "the place for the vector is NULL");
  *vector = NULL;
  TRY(start_reading(context, path, type));
  treadle_status status = vector_file_read(context, path, type, &read);
  if (status == TREADLE_OK) status = treadle_vector_create(context, type, read.length, read.columns, &made);
  if (status == TREADLE_OK) status = treadle_vector_upload(context, made, read.numbers);
  free(read.numbers);
  if (status == TREADLE_OK)
    *vector = made;
  else
    treadle_vector_destroy(made);
  return status;
}

treadle_status treadle_vector_write(treadle_context *context, const treadle_vector *vector, const char *path) {
  if (!vector || !path) return FAIL(context, TREADLE_ERROR_ARGUMENT, "the %s is NULL", path ? "vector" : "path");
  host_vector copy = {treadle_vector_type(vector), treadle_vector_length(vector), treadle_vector_columns(vector), NULL};
  copy.numbers = allocate(copy.length * copy.columns, stored_bytes(copy.type));
  if (!copy.numbers) return OUT_OF_MEMORY(context);
  treadle_status status = treadle_vector_download(context, copy.numbers, vector);
  if (status == TREADLE_OK) status = vector_file_write(context, path, &copy);
  free(copy.numbers);
  return status;
}
