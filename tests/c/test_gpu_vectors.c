/* The caller's vectors on the GPU, and when "auto" puts them and matrices there. */
#include "gpu_fixture.h"
#include "vector_cases.h"

#include <stdio.h>
#include <stdlib.h>

enum { SMALL = 1000, LARGE = 1 << 22 };

static void the_first_vector_decides(void) {
  treadle_context *context = context_on("auto");
  treadle_vector *large = vector_of(context, TREADLE_FLOAT, LARGE, 1, NULL);
  treadle_vector *small = vector_of(context, TREADLE_FLOAT, SMALL, 1, NULL), *wrapped = NULL;
  CHECK_CONTAINS(treadle_vector_device(large), "gpu:0");
  CHECK_CONTAINS(treadle_vector_device(small), "gpu:0");
  CHECK_STATUS(context, treadle_context_set_device(context, "gpu:1"), TREADLE_ERROR_ARGUMENT);

  float on_host[SMALL] = {0};
  CHECK_STATUS(context, treadle_vector_wrap(context, TREADLE_FLOAT, TREADLE_CARD, on_host, SMALL, 1, 0, &wrapped),
               TREADLE_ERROR_ARGUMENT);
  CHECK_CONTAINS(treadle_context_message(context), "not in the memory of gpu:0");
  CHECK_OK(context, treadle_vector_wrap(context, TREADLE_FLOAT, TREADLE_HOST, on_host, SMALL, 1, 0, &wrapped));
  CHECK_STATUS(context, treadle_vector_axpy(context, 1, small, wrapped), TREADLE_ERROR_ARGUMENT);
  CHECK_CONTAINS(treadle_context_message(context), "y is on cpu");

  treadle_vector_destroy(large), treadle_vector_destroy(small), treadle_vector_destroy(wrapped);
  CHECK_OK(context, treadle_context_set_device(context, "gpu:1"));
  treadle_context_destroy(context);
}

static void keep_notice(void *kept, treadle_notice_level level, const char *text) {
  (void)level;
  snprintf(kept, MESSAGE_BYTES, "%s", text);
}

static void a_full_card_is_passed_over_with_a_note(void) {
  char notice[MESSAGE_BYTES] = "";
  setenv("TREADLE_GPU_MEMORY_LIMIT", "1000000", 1);
  treadle_context *context = context_on("auto");
  treadle_context_on_notice(context, keep_notice, notice);
  treadle_vector *large = vector_of(context, TREADLE_FLOAT, LARGE, 1, NULL);
  unsetenv("TREADLE_GPU_MEMORY_LIMIT");
  CHECK_CONTAINS(treadle_vector_device(large), "cpu");
  CHECK_CONTAINS(notice, "too little free memory");
  treadle_vector_destroy(large);
  treadle_context_destroy(context);
}

/* The card has room for the matrix, at 8 bytes an entry, but not for sorting its entries. */
static void a_matrix_that_the_card_cannot_prepare_goes_to_the_cpu(void) {
  char notice[MESSAGE_BYTES] = "";
  setenv("TREADLE_GPU_MEMORY_LIMIT", "40000000", 1);
  treadle_context *context = context_on("auto");
  treadle_context_on_notice(context, keep_notice, notice);
  CHECK_OK(context, treadle_context_set_threads(context, 1));
  int32_t *zeros = calloc(LARGE, sizeof *zeros);
  treadle_matrix_arrays arrays = TREADLE_MATRIX_ARRAYS_INIT;
  arrays.format = TREADLE_COO;
  arrays.rows = arrays.columns = 1;
  arrays.entries = LARGE;
  arrays.row_of = arrays.column_of = zeros;
  treadle_matrix *ones = NULL;
  CHECK_OK(context, treadle_matrix_prepare(context, &arrays, &ones));
  unsetenv("TREADLE_GPU_MEMORY_LIMIT");
  CHECK_CONTAINS(notice, "too little free memory");

  treadle_vector *x = vector_of(context, TREADLE_FLOAT, 1, 1, NULL), *y = vector_of(context, TREADLE_FLOAT, 1, 1, NULL);
  CHECK_CONTAINS(treadle_vector_device(x), "cpu");
  CHECK_OK(context, treadle_vector_upload(context, x, (const float[]){1}));
  CHECK_OK(context, treadle_matrix_multiply(context, 1, ones, x, 0, y));
  CHECK_CLOSE(sum_of(context, y), LARGE, 0);
  treadle_vector_destroy(x), treadle_vector_destroy(y);
  treadle_matrix_destroy(ones);
  treadle_context_destroy(context);
  free(zeros);
}

static void lengths_pass_32_bits(void) {
  const int64_t length = (INT64_C(1) << 32) + 7;
  treadle_context *context = context_on("gpu");
  treadle_vector *x = NULL;
  treadle_status status = treadle_vector_create(context, TREADLE_FLOAT, length, 1, &x);
  if (status == TREADLE_ERROR_DEVICE_MEMORY) check_skip("the last case needs a card with 18 GB");
  CHECK_OK(context, status);
  treadle_vector *marks = view_of(context, x, 6, 1, 3, INT64_C(1) << 31);
  CHECK_OK(context, treadle_vector_upload(context, marks, (const float[]){1, 10, 100}));
  CHECK_OK(context, treadle_vector_add(context, x, x, x));
  CHECK_CLOSE(sum_of(context, x), 222, 0);
  treadle_vector_destroy(marks), treadle_vector_destroy(x);
  treadle_context_destroy(context);
}

int main(void) {
  treadle_context_destroy(open_gpu_or_skip()->context);
  check_vector_arithmetic("gpu");
  check_vector_rules("gpu");
  RUN(the_first_vector_decides);
  RUN(a_full_card_is_passed_over_with_a_note);
  RUN(a_matrix_that_the_card_cannot_prepare_goes_to_the_cpu);
  RUN(lengths_pass_32_bits);
  return 0;
}
