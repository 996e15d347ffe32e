/* The GPU's products: the common cases, and sizes beside every edge of its layouts. */
#include "gpu_fixture.h"
#include "product_check.h"

#include <stdlib.h>

static void common_cases(void) {
  backend *gpu = open_gpu_or_skip();
  check_all_products(gpu);
  treadle_context_destroy(gpu->context);
}

static void check_panel_edges(const char *shared_limit, int64_t width) {
  CHECK(setenv("TREADLE_GPU_SHARED_LIMIT", shared_limit, 1) == 0);
  backend *gpu = open_gpu_or_skip();
  const int64_t edges[] = {width / 2, width, 2 * width}; /* shared memory holds half a panel of doubles */
  for (size_t e = 0; e < sizeof edges / sizeof *edges; e++)
    for (int64_t size = edges[e] - 1; size <= edges[e] + 1; size++) {
      matrix_recipe square = {size,
                              size,
                              3.0 / (double)size,
                              size % 2 ? VALUES_MIXED : VALUES_ONES,
                              -1,
                              .diagonal = true,
                              .full_rows = 1,
                              .full_columns = 1};
      CHECK(!check_products(gpu, &square));
    }
  treadle_context_destroy(gpu->context);
  CHECK(unsetenv("TREADLE_GPU_SHARED_LIMIT") == 0);
}

static void edges_of_small_panels(void) { check_panel_edges("8200", 2048); }
static void edges_with_64_kb_of_shared_memory(void) { check_panel_edges("65536", 16128); }
static void edges_of_panels_as_wide_as_on_hopper(void) { check_panel_edges("160000", 39936); }

/* Full rows and columns of these lengths meet the edges of steps, cuts, slices and the teams that add slots. */
static void edges_of_pieces(void) {
  const int64_t edges[] = {4, 16, 32, 64, 16 * 16, 256 * 16, 256 * 128};
  backend *gpu = open_gpu_or_skip();
  for (size_t e = 0; e < sizeof edges / sizeof *edges; e++)
    for (int64_t size = edges[e] - 1; size <= edges[e] + 1; size++)
      check_products(gpu, &(matrix_recipe){40, size, 0, VALUES_MIXED, -1, .diagonal = true, .full_rows = 2});
  treadle_context_destroy(gpu->context);
}

/* With narrow panels, most entries are scattered, and their runs are long enough to be cut. */
static void long_scattered_runs(void) {
  CHECK(setenv("TREADLE_GPU_SHARED_LIMIT", "8200", 1) == 0);
  backend *gpu = open_gpu_or_skip();
  check_products(gpu, &(matrix_recipe){1500, 200000, 5e-4, VALUES_MIXED, 1, .diagonal = true});
  treadle_context_destroy(gpu->context);
}

int main(void) {
  RUN(common_cases);
  CHECK(setenv("TREADLE_GPU_LAYOUT", "gather", 1) == 0);
  RUN(common_cases);
  RUN(edges_of_pieces);
  CHECK(setenv("TREADLE_GPU_LAYOUT", "panels", 1) == 0);
  RUN(common_cases);
  RUN(edges_of_small_panels);
  RUN(edges_with_64_kb_of_shared_memory);
  RUN(edges_of_panels_as_wide_as_on_hopper);
  RUN(edges_of_pieces);
  RUN(long_scattered_runs);
  return 0;
}
