/* The caller's vectors on the CPU, at each vector level. */
#include "backend/cpu/cpu.h"
#include "check.h"
#include "linalg/public_vector.h"
#include "vector_cases.h"

#include <stdlib.h>

static void small_vectors_never_start_cuda(void) {
  treadle_context *context = context_on("auto");
  treadle_vector *small = vector_of(context, TREADLE_FLOAT, 1000, 1, NULL);
  treadle_vector *large = vector_of(context, TREADLE_FLOAT, 1 << 22, 1, NULL);
  CHECK_CONTAINS(treadle_vector_device(small), "cpu");
  CHECK_CONTAINS(treadle_vector_device(large), "cpu");
  CHECK_OK(context, treadle_context_use_own_stream(context));
  CHECK_OK(context, treadle_context_wait(context));
  CHECK(context->gpu == NULL);
  treadle_vector_destroy(small), treadle_vector_destroy(large);
  treadle_context_destroy(context);
}

static void a_new_thread_count_reaches_old_vectors(void) {
  treadle_context *context = context_on("cpu");
  treadle_vector *x = vector_of(context, TREADLE_FLOAT, 10, 1, NULL);
  CHECK_OK(context, treadle_context_set_threads(context, 5));
  CHECK_OK(context, treadle_vector_scale(context, 2, x));
  CHECK_EQUAL(((cpu_backend *)x->home)->threads, 5);
  treadle_vector_destroy(x);
  treadle_context_destroy(context);
}

static void an_absent_card_is_an_error(void) {
  treadle_context *context = context_on("gpu:999");
  treadle_vector *x = NULL;
  CHECK_STATUS(context, treadle_vector_create(context, TREADLE_FLOAT, 1, 1, &x), TREADLE_ERROR_DEVICE);
  CHECK_STATUS(context, treadle_context_set_stream(context, NULL), TREADLE_ERROR_DEVICE);
  CHECK_OK(context, treadle_context_wait(context));
  treadle_context_destroy(context);
}

int main(void) {
  static const char *const LEVELS[] = {"plain", "avx2", "avx512"};
  for (size_t i = 0; i < sizeof LEVELS / sizeof *LEVELS; i++) {
    setenv("TREADLE_VECTOR_LEVEL", LEVELS[i], 1);
    check_vector_arithmetic("cpu");
  }
  check_vector_rules("cpu");
  RUN(small_vectors_never_start_cuda);
  RUN(a_new_thread_count_reaches_old_vectors);
  RUN(an_absent_card_is_an_error);
  return 0;
}
