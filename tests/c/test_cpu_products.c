/* The CPU's products, at every vector level that this processor has and on several thread counts. */
#include "backend/values.h"
#include "cpu_fixture.h"
#include "product_check.h"

#include <float.h>

static void plain_level(void) { run_on_cpu_level("plain", 1, check_all_products); }
static void avx2_level(void) { run_on_cpu_level("avx2", 3, check_all_products); }
static void best_level(void) { run_on_cpu_level("avx512", 2, check_all_products); }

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
