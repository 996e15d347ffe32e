/* The GPU's sparse layouts: that each suits the matrices it is chosen for, and that each can multiply any matrix. */
#include "gpu_fixture.h"
#include "matrix_cases.h"

#include <stdlib.h>

static void check_choice(matrix_sample sample, const char *plain, const char *transposed) {
  backend *gpu = open_gpu_or_skip();
  check_layouts(gpu, &sample, plain, transposed);
  treadle_context_destroy(gpu->context);
}

/* With panels that any card has room for. */
static void choices(void) {
  CHECK(setenv("TREADLE_GPU_SHARED_LIMIT", "32000", 1) == 0);
  check_choice((matrix_sample){PATTERN_UNIFORM, 3000, 2000, 30000, SAMPLE_MIXED, true}, "csr", "csr");
  check_choice((matrix_sample){PATTERN_LONG_ROW, 300, 4000, 8000, SAMPLE_MIXED, true}, "panels", "csr");
  check_choice((matrix_sample){PATTERN_UNIFORM, 20000, 20000, 1200000, SAMPLE_MIXED, true}, "panels", "panels");
  check_choice((matrix_sample){PATTERN_UNIFORM, 300000, 300000, 1200000, SAMPLE_MIXED, true}, "gather", "gather");
  check_choice((matrix_sample){PATTERN_UNIFORM, 300000, 2000000, 4400000, SAMPLE_NO_VALUES, true}, "bins", "gather");
  check_choice((matrix_sample){PATTERN_SKEWED_COLUMNS, 100000, 300000, 2000000, SAMPLE_MIXED, true}, "panels+gather",
               "panels+gather");
  CHECK(unsetenv("TREADLE_GPU_SHARED_LIMIT") == 0);
}

static void check_forced(const char *layout) {
  CHECK(setenv("TREADLE_GPU_SHARED_LIMIT", "8192", 1) == 0 && setenv("TREADLE_GPU_LAYOUT", layout, 1) == 0);
  backend *gpu = open_gpu_or_skip();
  check_small_matrices(gpu);
  check_large_matrices(gpu, 1);
  treadle_context_destroy(gpu->context);
  CHECK(unsetenv("TREADLE_GPU_SHARED_LIMIT") == 0 && unsetenv("TREADLE_GPU_LAYOUT") == 0);
}

static void everything_in_bins(void) { check_forced("bins"); }
static void everything_in_panels(void) { check_forced("panels"); }
static void everything_gathered(void) { check_forced("gather"); }

int main(void) {
  RUN(everything_in_bins);
  RUN(everything_in_panels);
  RUN(everything_gathered);
  RUN(choices);
  return 0;
}
