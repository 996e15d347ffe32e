/* The CPU's products, at every vector level that this processor has and on several thread counts. */
#include "backend/cpu/cpu.h"
#include "backend/values.h"
#include "check.h"
#include "product_check.h"

#include <float.h>
#include <stdlib.h>

static void check_level(const char *level, int threads) {
  treadle_context *context = NULL;
  cpu_backend cpu;
  CHECK(setenv("TREADLE_VECTOR_LEVEL", level, 1) == 0);
  CHECK_OK(context, treadle_context_create(&context));
  CHECK_OK(context, treadle_context_set_threads(context, threads));
  cpu_open(context, &cpu);
  check_all_products(&cpu.base);
  treadle_context_destroy(context);
}

static void plain_level(void) { check_level("plain", 1); }
static void avx2_level(void) { check_level("avx2", 3); }
static void best_level(void) { check_level("avx512", 2); }

static void halves_give_back_the_value(void) {
  const double values[] = {0, -0.0, 0.1, -1.0 / 3, 1 - DBL_EPSILON / 2, FLT_MIN, -FLT_MAX, 16777217, 1e-200, -1e300};
  for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
    bool raw = values[i] != 0 && (fabs(values[i]) < FLT_MIN || fabs(values[i]) > FLT_MAX);
    split_value halves = value_split(values[i], raw);
    CHECK_EQUAL(bits_of(value_join(halves.high, halves.low, raw)), bits_of(values[i]));
    CHECK(raw || halves.high == (float)values[i]);
  }
}

int main(void) {
  RUN(halves_give_back_the_value);
  RUN(plain_level);
  RUN(avx2_level);
  RUN(best_level);
  return 0;
}
