/* The caller's matrix on the GPU, from arrays on the host and on the card. */
#include "gpu_fixture.h"
#include "matrix_cases.h"

#include <stdlib.h>

static void small_matrices(void) {
  backend *gpu = open_gpu_or_skip();
  check_small_matrices(gpu);
  treadle_context_destroy(gpu->context);
}

static void check_at_scale(int scale) {
  backend *gpu = open_gpu_or_skip();
  check_large_matrices(gpu, scale);
  treadle_context_destroy(gpu->context);
}

static void large_matrices_in_narrow_panels(void) {
  CHECK(setenv("TREADLE_GPU_SHARED_LIMIT", "8192", 1) == 0);
  check_at_scale(1);
  CHECK(unsetenv("TREADLE_GPU_SHARED_LIMIT") == 0);
}

static void large_matrices_in_the_widest_panels(void) { check_at_scale(6); }

int main(void) {
  RUN(small_matrices);
  RUN(large_matrices_in_narrow_panels);
  RUN(large_matrices_in_the_widest_panels);
  return 0;
}
