/* The CPU's explicit steps, at every vector level that this processor has and on several thread counts. */
#include "check.h"
#include "stepping_cases.h"

#include <float.h>
#include <stdlib.h>

static treadle_context *open_level(const char *level, int threads) {
  treadle_context *context = NULL;
  CHECK(setenv("TREADLE_VECTOR_LEVEL", level, 1) == 0);
  CHECK_OK(context, treadle_context_create(&context));
  CHECK_OK(context, treadle_context_set_threads(context, threads));
  return context;
}

/* Grids of several tiles, with enough work for the threads. Each takes every ninth case. */
static void check_level(const char *level, int threads, int first_case) {
  static const int64_t sizes[][AXES + 1] = {
      {3 * 3072 + 1, 0, 0, 260}, {2049, 33, 0, 17}, {5, 11003, 0, 17}, {129, 67, 11, 9}, {31, 47, 61, 9}};
  treadle_context *context = open_level(level, threads);
  check_stepping(context, &cpu_stepping);
  for (int size = 0; size < (int)(sizeof sizes / sizeof *sizes); size++)
    for (int number = (first_case + size) % 9; number < STEPPING_CASES; number += 9) {
      const mesh grid = stepping_mesh(sizes[size][0], sizes[size][1], sizes[size][2]);
      const body_recipe recipe = stepping_recipe(number);
      check_stepping_case(context, &cpu_stepping, &grid, &recipe, sizes[size][AXES]);
    }
  treadle_context_destroy(context);
}

static void plain_level(void) { check_level("plain", 2, 0); }
static void avx2_level(void) { check_level("avx2", 3, 3); }
static void best_level(void) { check_level("avx512", 4, 6); }

static void one_material_takes_at_most_two_and_a_half_fields(void) {
  static const int64_t sizes[][AXES] = {{1 << 26},       {8192, 8192},    {8191, 8190},     {512, 512, 512},
                                        {161, 161, 161}, {1, 1, 1 << 22}, {3, 1 << 20, 2},  {1 << 20, 2},
                                        {128, 1 << 16},  {2048, 2048, 1}, {1025, 1025, 17}, {81, 161, 161}};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    const body b = {.grid = stepping_mesh(sizes[i][0], sizes[i][1], sizes[i][2]), .held = &(uint8_t){0}};
    CHECK(cpu_stepping.bytes_needed(&b, true) <= 1.5 * sizeof(float) * (double)mesh_cells(&b.grid));
    CHECK(cpu_stepping.bytes_needed(&b, false) <= 1.5 * sizeof(double) * (double)mesh_cells(&b.grid));
  }
}

/* Steps of 0.25 through a rod of 1000 unit cells, in float. */
static treadle_status step_rod(treadle_context *context, body_recipe recipe, field *temperatures) {
  const mesh grid = {1, {1000, 1, 1}, {1000, 1, 1}};
  body b = make_body(context, &grid, &recipe);
  stepper *opened = NULL;
  *temperatures = make_field(context, &grid, "x < 1", true, 0);
  CHECK_OK(context, cpu_stepping.open(context, &b, temperatures, 0, &opened));
  const treadle_status status = cpu_stepping.advance(opened, &(step_run){.dt = 0.25, .count = 500}, &(heat_ledger){0});
  CHECK_OK(context, cpu_stepping.fetch(opened, NULL, 0));
  cpu_stepping.close(opened);
  body_release(&b);
  return status;
}

static void denormals_are_flushed_in_the_steps_alone(void) {
  treadle_context *context = open_level("avx512", 1);
  field end;
  CHECK_OK(context, step_rod(context, (body_recipe){.held = "x < 1"}, &end));
  CHECK(field_at(&end, 100) > 0);
#ifdef __x86_64__
  for (int cell = 0; cell < 1000; cell++) CHECK(field_at(&end, cell) == 0 || field_at(&end, cell) >= FLT_MIN);
#endif
  const volatile float least_normal = FLT_MIN;
  CHECK(least_normal / 2 > 0);
  free(end.values);
  treadle_context_destroy(context);
}

static void a_value_that_is_not_finite_is_refused(void) {
  const struct {
    body_recipe recipe;
    const char *message;
  } faults[] = {{{.moving_source = "sqrt(1000 - x - t)"}, "source: it is not finite at x = 999.5, t = 0.75"},
                {{.source = "1", .source_pulse = "sqrt(100 - t)"}, "source: it is not finite at t = 100.25"},
                {{.faces = {[1] = {FACE_FIXED, "sqrt(100 - t)", NULL, NULL}}}, "t = 100.25"}};
  treadle_context *context = open_level("avx512", 1);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
    field end;
    CHECK_STATUS(context, step_rod(context, faults[i].recipe, &end), TREADLE_ERROR_INPUT);
    CHECK_CONTAINS(treadle_context_message(context), faults[i].message);
    free(end.values);
  }
  treadle_context_destroy(context);
}

int main(void) {
  RUN(one_material_takes_at_most_two_and_a_half_fields);
  RUN(denormals_are_flushed_in_the_steps_alone);
  RUN(a_value_that_is_not_finite_is_refused);
  RUN(plain_level);
  RUN(avx2_level);
  RUN(best_level);
  return 0;
}
