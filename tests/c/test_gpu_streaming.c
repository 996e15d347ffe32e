/* Products with a matrix that does not fit on the card: streamed, resident in parts, and some of each. */
#include "gpu_fixture.h"
#include "product_check.h"

enum { NO_ROOM = 1, AMPLE_ROOM = 1 << 30 };

static backend *gpu;

static void common_cases_streamed(void) { check_all_split_products(gpu, NO_ROOM); }
static void common_cases_in_one_part(void) { check_all_split_products(gpu, AMPLE_ROOM); }

static void the_room_decides_how_much_is_streamed(void) {
  const matrix_recipe recipes[] = {{6000, 900, 0.05, VALUES_MIXED, 2, .zipf = true, .empty_every = 11},
                                   {9000, 2000, 0.03, VALUES_ONES, 1, .zipf = true},
                                   {3000, 60, 0, VALUES_BEYOND_FLOAT, -1, .full_columns = 60}};
  for (size_t i = 0; i < sizeof recipes / sizeof *recipes; i++) {
    CHECK_CLOSE(check_split_products(gpu, &recipes[i], NO_ROOM), 1, 0);
    CHECK_CLOSE(check_split_products(gpu, &recipes[i], 2 << 20), 0.5, 0.49);
    CHECK_CLOSE(check_split_products(gpu, &recipes[i], AMPLE_ROOM), 0, 0);
  }
}

/* A row and a column of these lengths end beside the edges of a step, a stretch, and a stretch of carried terms. */
static void edges_of_stretches(void) {
  const int64_t edges[] = {32, 256, 512, 256 * 257};
  for (size_t e = 0; e < sizeof edges / sizeof *edges; e++)
    for (int64_t size = edges[e] - 1; size <= edges[e] + 1; size++) {
      check_split_products(gpu, &(matrix_recipe){3, size, 0, VALUES_MIXED, -1, .full_rows = 2}, NO_ROOM);
      check_split_products(gpu, &(matrix_recipe){size, 2, 0, VALUES_ONES, -1, .full_columns = 2}, NO_ROOM);
    }
}

static void long_runs_of_empty_rows(void) {
  CHECK(check_split_products(gpu, &(matrix_recipe){50000, 700, 0, VALUES_MIXED, -1, .full_rows = 3}, NO_ROOM) > 0);
}

int main(void) {
  gpu = open_gpu_or_skip();
  RUN(common_cases_streamed);
  RUN(common_cases_in_one_part);
  RUN(edges_of_stretches);
  RUN(long_runs_of_empty_rows);
  RUN(the_room_decides_how_much_is_streamed);
  treadle_context_destroy(gpu->context);
  return 0;
}
