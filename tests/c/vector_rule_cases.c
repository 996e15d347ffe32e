/* What is refused, and how long things live. */
#include "check.h"
#include "vector_cases.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *device;
static treadle_context *context;

#define CHECK_REFUSED(call, cause)                                                                                     \
  (CHECK_STATUS(context, call, TREADLE_ERROR_ARGUMENT), CHECK_CONTAINS(treadle_context_message(context), cause))

static bool is_on_cpu(void) { return strcmp(device, "cpu") == 0; }

static void impossible_shapes_are_refused(void) {
  treadle_vector *made = NULL, *whole = vector_of(context, TREADLE_DOUBLE, 8, 1, NULL);
  CHECK_REFUSED(treadle_vector_create(context, TREADLE_FLOAT, -1, 1, &made), "length of -1");
  CHECK_REFUSED(treadle_vector_create(context, TREADLE_FLOAT, 1, 0, &made), "0 columns");
  CHECK_REFUSED(treadle_vector_create(context, TREADLE_FLOAT, INT64_MAX / 2, 4, &made), "too large");
  treadle_memory here = is_on_cpu() ? TREADLE_HOST : TREADLE_CARD, there = is_on_cpu() ? TREADLE_CARD : TREADLE_HOST;
  char *data = treadle_vector_data(whole);
  CHECK_REFUSED(treadle_vector_wrap(context, TREADLE_DOUBLE, here, data, 4, 2, 3, &made), "stride, 3, is less");
  CHECK_REFUSED(treadle_vector_wrap(context, TREADLE_DOUBLE, here, NULL, 4, 1, 4, &made), "NULL");
  CHECK_REFUSED(treadle_vector_wrap(context, TREADLE_DOUBLE, here, data + 4, 4, 1, 4, &made), "aligned to 8 bytes");
  CHECK_REFUSED(treadle_vector_wrap(context, TREADLE_DOUBLE, there, data, 4, 1, 4, &made), "the context's device is");
  CHECK_STATUS(context, treadle_vector_create(context, TREADLE_DOUBLE, INT64_C(1) << 55, 1, &made),
               is_on_cpu() ? TREADLE_ERROR_MEMORY : TREADLE_ERROR_DEVICE_MEMORY);
  CHECK(made == NULL);
  CHECK_REFUSED(treadle_vector_create(context, TREADLE_FLOAT, 1, 1, NULL), "the place for the vector is NULL");
  CHECK_REFUSED(treadle_vector_wrap(context, TREADLE_DOUBLE, here, data, 4, 1, 4, NULL), "the place for the vector");
  treadle_vector_destroy(whole);
}

static void check_mismatch(treadle_vector *y, const char *cause) {
  treadle_vector *x = vector_of(context, TREADLE_FLOAT, 4, 1, NULL);
  double dot = 0;
  CHECK_REFUSED(treadle_vector_axpy(context, 1, x, y), cause);
  CHECK_REFUSED(treadle_vector_add(context, x, y, x), cause);
  CHECK_REFUSED(treadle_vector_dot(context, x, y, &dot), cause);
  treadle_vector_destroy(x), treadle_vector_destroy(y);
}

static void operands_must_match(void) {
  check_mismatch(NULL, "y is NULL");
  check_mismatch(vector_of(context, TREADLE_FLOAT, 5, 1, NULL), "y has length 5, but must have length 4");
  check_mismatch(vector_of(context, TREADLE_FLOAT, 4, 2, NULL), "y has 2 columns, but must have 1");
  check_mismatch(vector_of(context, TREADLE_DOUBLE, 4, 1, NULL), "y holds doubles, but must hold floats");
  treadle_context *other = context_on(device);
  treadle_vector *stranger = vector_of(other, TREADLE_FLOAT, 4, 1, NULL);
  CHECK_REFUSED(treadle_vector_scale(context, 2, stranger), "another context");
  check_mismatch(stranger, "y belongs to another context");
  treadle_context_destroy(other);
}

static void columns_may_take_turns_but_not_overlap(void) {
  treadle_vector *whole = vector_of(context, TREADLE_FLOAT, 20, 1, NULL), *even = view_of(context, whole, 0, 4, 2, 8);
  treadle_vector *odd = view_of(context, whole, 4, 4, 2, 8), *across = view_of(context, whole, 4, 4, 2, 7);
  CHECK_OK(context, treadle_vector_axpy(context, 1, even, odd));
  CHECK_REFUSED(treadle_vector_axpy(context, 1, even, across), "x and y overlap");
  CHECK_REFUSED(treadle_vector_add(context, across, odd, across), "y and sum overlap");
  treadle_vector_destroy(even), treadle_vector_destroy(odd), treadle_vector_destroy(across);
  treadle_vector_destroy(whole);
}

static void a_context_may_go_before_its_vectors(void) {
  treadle_context *brief = context_on(device);
  treadle_vector *x = vector_of(brief, TREADLE_FLOAT, 4, 1, NULL), *y = vector_of(brief, TREADLE_FLOAT, 4, 1, NULL);
  treadle_context_destroy(brief);
  treadle_vector_destroy(x);
  CHECK_CONTAINS(treadle_vector_device(y), device);
  treadle_vector_destroy(y);
}

static void a_child_of_a_fork_gets_an_answer(void) {
  enum { PATIENCE_SECONDS = 60, LENGTH = 100000 };
  treadle_vector *x = vector_of(context, TREADLE_FLOAT, LENGTH, 1, NULL);
  double sum = sum_of(context, x);
  pid_t child = fork();
  CHECK(child >= 0);
  if (child == 0) {
    alarm(PATIENCE_SECONDS);
    treadle_status expected = is_on_cpu() ? TREADLE_OK : TREADLE_ERROR_DEVICE;
    CHECK_STATUS(context, treadle_vector_sum(context, x, &sum), expected);
    CHECK_STATUS(context, treadle_context_wait(context), expected);
    treadle_vector_destroy(x);
    treadle_context_destroy(context);
    _exit(0);
  }
  int outcome = -1;
  CHECK_EQUAL(waitpid(child, &outcome, 0), child);
  CHECK_EQUAL(outcome, 0);
  CHECK_CLOSE(sum_of(context, x), 0, 0);
  treadle_vector_destroy(x);
}

void check_vector_rules(const char *chosen) {
  device = chosen;
  context = context_on(device);
  RUN(impossible_shapes_are_refused);
  RUN(operands_must_match);
  RUN(columns_may_take_turns_but_not_overlap);
  RUN(a_context_may_go_before_its_vectors);
  RUN(a_child_of_a_fork_gets_an_answer);
  treadle_context_destroy(context);
}
