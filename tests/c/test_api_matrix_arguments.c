/* What the caller's matrix refuses, and how it says so. */
#include "check.h"
#include "product_judge.h"
#include "vector_cases.h"

#include <stdlib.h>
#include <string.h>

static treadle_context *context;

#define CHECK_REFUSED(call, cause)                                                                                     \
  do {                                                                                                                 \
    CHECK_STATUS(context, call, TREADLE_ERROR_ARGUMENT);                                                               \
    CHECK_CONTAINS(treadle_context_message(context), cause);                                                           \
  } while (0)

/* [1 0 2; 0 3 0], and as a dense format [1 2 3; 4 5 6]. */
static treadle_matrix_arrays sound_arrays(treadle_matrix_format format) {
  static const int32_t ROW_START[] = {0, 2, 3}, ROW_OF[] = {0, 0, 1}, COLUMN_OF[] = {0, 2, 1};
  static const double VALUES[] = {1, 2, 3, 4, 5, 6};
  return (treadle_matrix_arrays){sizeof(treadle_matrix_arrays),
                                 format,
                                 TREADLE_DOUBLE,
                                 .rows = 2,
                                 .columns = 3,
                                 .entries = 3,
                                 .start = ROW_START,
                                 .row_of = ROW_OF,
                                 .column_of = COLUMN_OF,
                                 .values = VALUES};
}

static treadle_status try_prepare(const treadle_matrix_arrays *arrays) {
  treadle_matrix *prepared = NULL;
  treadle_status status = treadle_matrix_prepare(context, arrays, &prepared);
  CHECK_EQUAL(prepared != NULL, status == TREADLE_OK);
  treadle_matrix_destroy(prepared);
  return status;
}

#define CHECK_SPOILED(format, member, value, cause)                                                                    \
  do {                                                                                                                 \
    treadle_matrix_arrays spoiled = sound_arrays(format);                                                              \
    spoiled.member = value;                                                                                            \
    CHECK_REFUSED(try_prepare(&spoiled), cause);                                                                       \
  } while (0)

static void unknown_choices_and_sizes(void) {
  CHECK_REFUSED(try_prepare(NULL), "arrays are NULL");
  CHECK_SPOILED(TREADLE_CSR, size, 0, "TREADLE_MATRIX_ARRAYS_INIT");
  CHECK_SPOILED((treadle_matrix_format)5, rows, 2, "format is 5");
  CHECK_SPOILED(TREADLE_CSR, type, (treadle_number_type)-1, "type is -1");
  CHECK_SPOILED(TREADLE_CSR, memory, (treadle_memory)2, "memory is 2");
  CHECK_SPOILED(TREADLE_CSR, memory, TREADLE_CARD, "device is cpu");
  CHECK_SPOILED(TREADLE_CSR, start_type, (treadle_index_type)2, "start_type is 2");
  CHECK_SPOILED(TREADLE_COO, index_type, (treadle_index_type)2, "index_type is 2");
  CHECK_SPOILED(TREADLE_COO, rows, -1, "-1 rows");
  CHECK_SPOILED(TREADLE_COO, columns, INT64_C(1) << 31, "2147483648 columns");
  CHECK_SPOILED(TREADLE_COO, entries, -3, "-3 entries");
  CHECK_SPOILED(TREADLE_COO, entries, INT64_MAX, "9223372036854775807 entries");
  CHECK_SPOILED(TREADLE_DENSE_ROWS, stride, 2, "stride is 2, but each row has 3");
  CHECK_SPOILED(TREADLE_DENSE_COLUMNS, stride, -2, "stride is -2, but each column has 2");
  CHECK_SPOILED(TREADLE_DENSE_ROWS, stride, INT64_MAX, "too large");
}

static void missing_and_misaligned_arrays(void) {
  static const double ROOM[4];
  CHECK_SPOILED(TREADLE_CSR, start, NULL, "start is NULL");
  CHECK_SPOILED(TREADLE_CSR, column_of, NULL, "column_of is NULL");
  CHECK_SPOILED(TREADLE_COO, row_of, NULL, "row_of is NULL");
  CHECK_SPOILED(TREADLE_DENSE_ROWS, values, NULL, "values is NULL");
  CHECK_SPOILED(TREADLE_COO, values, (const char *)ROOM + 4, "values is not aligned");
}

static void unsound_offsets_and_indices(void) {
  CHECK_SPOILED(TREADLE_CSR, start, ((int32_t[]){1, 2, 3}), "start[0] is 1");
  CHECK_SPOILED(TREADLE_CSR, start, ((int32_t[]){0, 4, 3}), "start[2] is 3, after 4");
  CHECK_SPOILED(TREADLE_CSR, start, ((int32_t[]){0, -1, 3}), "start[1] is -1, after 0");
  CHECK_SPOILED(TREADLE_CSR, start, ((int32_t[]){0, 2, 2}), "start[2] is 2, but the last offset must be the 3");
  CHECK_SPOILED(TREADLE_CSC, start, ((int32_t[]){0, 1, 2, 4}), "start[3] is 4");
  CHECK_SPOILED(TREADLE_CSR, column_of, ((int32_t[]){0, 3, -1}), "column_of[1] is 3, but the matrix has 3 columns");
  CHECK_SPOILED(TREADLE_COO, row_of, ((int32_t[]){0, 1, -1}), "row_of[2] is -1");
  CHECK_SPOILED(TREADLE_COO, rows, 0, "row_of[0] is 0, but the matrix has 0 rows");

  treadle_matrix_arrays wide = sound_arrays(TREADLE_CSR);
  wide.index_type = TREADLE_INT64;
  wide.column_of = (int64_t[]){0, INT64_C(1) << 32, 1};
  CHECK_REFUSED(try_prepare(&wide), "column_of[1] is 4294967296");
}

static void what_a_format_does_not_read_is_ignored(void) {
  treadle_matrix_arrays arrays = sound_arrays(TREADLE_CSR);
  arrays.row_of = (int32_t[]){-1, -1, -1};
  arrays.stride = -1;
  CHECK_OK(context, try_prepare(&arrays));
  arrays = sound_arrays(TREADLE_DENSE_ROWS);
  arrays.entries = -1;
  arrays.start = (int32_t[]){-1};
  CHECK_OK(context, try_prepare(&arrays));
}

static void the_first_fault_is_named_on_any_count_of_threads(void) {
  enum { ENTRIES = 1 << 20 };
  int32_t *index = must_allocate(ENTRIES, sizeof *index);
  index[400000] = index[600000] = index[ENTRIES - 1] = 7;
  treadle_matrix_arrays arrays = sound_arrays(TREADLE_COO);
  arrays.entries = ENTRIES;
  arrays.row_of = arrays.column_of = index;
  for (int threads = 1; threads <= 4; threads++) {
    CHECK_OK(context, treadle_context_set_threads(context, threads));
    CHECK_REFUSED(try_prepare(&arrays), "row_of[400000] is 7");
  }
  free(index);
}

static treadle_matrix *sound_matrix(void) {
  treadle_matrix_arrays arrays = sound_arrays(TREADLE_CSR);
  treadle_matrix *prepared = NULL;
  CHECK_OK(context, treadle_matrix_prepare(context, &arrays, &prepared));
  return prepared;
}

static void vectors_that_do_not_match(void) {
  treadle_context *other = context_on("cpu");
  treadle_matrix *a = sound_matrix();
  treadle_vector *two = vector_of(context, TREADLE_DOUBLE, 2, 1, NULL);
  treadle_vector *three = vector_of(context, TREADLE_DOUBLE, 3, 1, NULL);
  treadle_vector *floats = vector_of(context, TREADLE_FLOAT, 3, 1, NULL);
  treadle_vector *block = vector_of(context, TREADLE_DOUBLE, 3, 2, NULL);
  treadle_vector *foreign = vector_of(other, TREADLE_DOUBLE, 3, 1, NULL);
  treadle_vector *part = view_of(context, three, 1, 2, 1, 0), *first_column = view_of(context, block, 0, 3, 1, 0);
  CHECK_REFUSED(treadle_matrix_multiply(context, 1, NULL, three, 0, two), "matrix is NULL");
  CHECK_REFUSED(treadle_matrix_multiply(context, 1, a, NULL, 0, two), "x is NULL");
  CHECK_REFUSED(treadle_matrix_multiply(context, 1, a, three, 0, NULL), "y is NULL");
  CHECK_REFUSED(treadle_matrix_multiply(context, 1, a, two, 0, two), "x has length 2, but must have length 3");
  CHECK_REFUSED(treadle_matrix_multiply_transposed(context, 1, a, two, 0, part), "y has length 2");
  CHECK_REFUSED(treadle_matrix_multiply(context, 1, a, floats, 0, two), "x holds floats");
  CHECK_REFUSED(treadle_matrix_multiply(context, 1, a, block, 0, two), "y has 1 column, but must have 2");
  CHECK_REFUSED(treadle_matrix_multiply(context, 1, a, foreign, 0, two), "x belongs to another context");
  CHECK_REFUSED(treadle_matrix_multiply(context, 1, a, three, 0, part), "x and y overlap");
  CHECK_REFUSED(treadle_matrix_multiply_normal(context, 1, a, NULL, first_column, 0, three), "d is NULL");
  CHECK_REFUSED(treadle_matrix_multiply_normal(context, 1, a, three, first_column, 0, three), "d has length 3");
  CHECK_REFUSED(treadle_matrix_multiply_normal(context, 1, a, part, first_column, 0, three), "d and y overlap");
  CHECK_STATUS(other, treadle_matrix_multiply(other, 1, a, three, 0, two), TREADLE_ERROR_ARGUMENT);
  treadle_vector *all[] = {part, first_column, two, three, floats, block, foreign};
  for (size_t k = 0; k < sizeof all / sizeof(treadle_vector *); k++) treadle_vector_destroy(all[k]);
  treadle_matrix_destroy(a);
  treadle_context_destroy(other);
}

static void the_description_gives_the_layout_and_stops_at_its_size(void) {
  treadle_matrix *a = sound_matrix();
  treadle_matrix_info info = TREADLE_MATRIX_INFO_INIT;
  CHECK_REFUSED(treadle_matrix_describe(context, a, NULL), "NULL");
  CHECK_OK(context, treadle_matrix_describe(context, a, &info));
  CHECK(strcmp(info.layout, "csr") == 0);
  CHECK_EQUAL(info.bytes, 3 * sizeof(int64_t) + 3 * (sizeof(uint16_t) + sizeof(float))); /* these values fit */
  info = (treadle_matrix_info){.size = offsetof(treadle_matrix_info, entries), .entries = -7};
  CHECK_OK(context, treadle_matrix_describe(context, a, &info));
  CHECK(info.columns == 3 && info.entries == -7);
  treadle_matrix_destroy(a);
}

int main(void) {
  context = context_on("cpu");
  RUN(unknown_choices_and_sizes);
  RUN(missing_and_misaligned_arrays);
  RUN(unsound_offsets_and_indices);
  RUN(what_a_format_does_not_read_is_ignored);
  RUN(the_first_fault_is_named_on_any_count_of_threads);
  RUN(vectors_that_do_not_match);
  RUN(the_description_gives_the_layout_and_stops_at_its_size);
  treadle_context_destroy(context);
  return 0;
}
