/* The CPU's explicit steps, at every vector level that this processor has and on several thread counts. */
#include "check.h"
#include "stepping_cases.h"

#include <stdlib.h>

static treadle_context *open_level(const char *level, int threads) {
  treadle_context *context = NULL;
  CHECK(setenv("TREADLE_VECTOR_LEVEL", level, 1) == 0);
  CHECK_OK(context, treadle_context_create(&context));
  CHECK_OK(context, treadle_context_set_threads(context, threads));
  return context;
}

static void check_level(const char *level, int threads) {
  treadle_context *context = open_level(level, threads);
  check_stepping(context, &cpu_stepping);
  treadle_context_destroy(context);
}

static void plain_level(void) { check_level("plain", 1); }
static void avx2_level(void) { check_level("avx2", 3); }
static void best_level(void) { check_level("avx512", 2); }

static void big(void) {
  treadle_context *context = open_level("avx2", 3);
  check_stepping_grid(context, &cpu_stepping, stepping_mesh(9001, 0, 0), 100);
  check_stepping_grid(context, &cpu_stepping, stepping_mesh(1100, 37, 0), 35);
  check_stepping_grid(context, &cpu_stepping, stepping_mesh(70, 120, 17), 9);
}

int main(void) {
  RUN(plain_level);
  RUN(avx2_level);
  RUN(best_level);
  RUN(big);
  return 0;
}
