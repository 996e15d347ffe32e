#include "implicit_cases.h"

#include "check.h"
#include "stepping_cases.h"

#include <stdlib.h>
#include <string.h>

#define STEFAN_BOLTZMANN "5.670374419e-8"

static const double TOLERANCE = 1e-10;

static bool uses_gpu;

void rig_open(implicit_rig *rig, mesh grid, const body_recipe *recipe, const char *initial, bool is_steady,
              bool on_gpu) {
  treadle_context *context = rig->context;
  rig->context = NULL; /* kept, since a GPU takes long to start */
  rig_close(rig);
  if (!context) CHECK_OK(context, treadle_context_create(&context));
  *rig = (implicit_rig){.context = context, .b = make_body(context, &grid, recipe)};
  rig->temperatures = make_field(context, &grid, initial, false, 0);
  CHECK_OK(context, implicit_open(context, &rig->b, &rig->temperatures, is_steady, on_gpu, &rig->solver));
}

void rig_close(implicit_rig *rig) {
  implicit_close(rig->solver);
  body_release(&rig->b);
  free(rig->temperatures.values);
  if (rig->context) treadle_context_destroy(rig->context);
  *rig = (implicit_rig){0};
}

static implicit_rig steady;

static void attempt(mesh grid, const body_recipe *recipe, const char *guess, double tolerance) {
  rig_open(&steady, grid, recipe, guess, true, uses_gpu);
  CHECK_OK(steady.context, implicit_solve_steady(steady.solver, tolerance, &steady.outcome));
  CHECK_OK(steady.context, implicit_fetch(steady.solver, NULL, 0));
}

/* Returns the iterations. */
static int64_t solve(mesh grid, const body_recipe *recipe, const char *guess, double tolerance) {
  attempt(grid, recipe, guess, tolerance);
  if (steady.outcome.failure) check_fail(__FILE__, __LINE__, "%s", steady.outcome.failure);
  return steady.outcome.iterations;
}

/* A step of the plain explicit reference must leave the solution where it is. */
static void check_is_steady(double degrees) {
  int64_t cells = mesh_cells(&steady.b.grid);
  field stepped = make_field(steady.context, &steady.b.grid, "0", false, 0);
  memcpy(stepped.values, steady.temperatures.values, (size_t)cells * sizeof(double));
  heat_ledger ledger = {0};
  reference_advance(steady.context, &steady.b, &stepped, &(step_run){0, reference_stable_step(&steady.b), 0, 1},
                    &ledger);
  for (int64_t i = 0; i < cells; i++) CHECK_CLOSE(field_at(&stepped, i), rig_cell(&steady, i), degrees);
  free(stepped.values);
}

static const face_recipe RING = {.kind = FACE_PERIODIC}, HOT = {.kind = FACE_FIXED, .gain = "100"},
                         COLD = {.kind = FACE_FIXED, .gain = "0"},
                         COOLED = {.kind = FACE_EXCHANGING, .gain = "30 * (20 + 9 * y)", .transfer = "30"},
                         HEATED = {.kind = FACE_EXCHANGING, .gain = "500 * (1 + x + z)"},
                         GLOWING = {.kind = FACE_EXCHANGING, .gain = "400", .emission = "5e-8"};

static void test_every_shape_and_face(void) {
  const body_recipe recipes[] = {
      {.faces = {HOT, COOLED, HEATED, COLD, COOLED, HEATED}},
      {.source = "1e4 * x", .faces = {GLOWING, HEATED, RING, RING, RING, RING}},
      {.conductivity = "if(x + y + z < 0.1, 200, 3)", .source = "1e4", .faces = {COOLED, {0}, RING, RING, GLOWING}},
      {.held = "x + y + z < 0.08 || z > 0.9 && x < 0.02",
       .source = "1e4",
       .faces = {RING, RING, RING, RING, RING, RING}},
  };
  const int64_t shapes[][AXES] = {{1},        {2},       {3},       {97},       {1, 1, 1},    {2, 2, 2},
                                  {1, 37},    {37, 1},   {3, 5},    {61, 67},   {64, 48},     {1, 9, 11},
                                  {13, 1, 2}, {3, 3, 3}, {5, 4, 1}, {2, 3, 33}, {17, 19, 23}, {16, 16, 16}};
  for (size_t s = 0; s < sizeof shapes / sizeof *shapes; s++)
    for (size_t r = 0; r < sizeof recipes / sizeof *recipes; r++) {
      mesh grid = stepping_mesh(shapes[s][0], shapes[s][1], shapes[s][2]);
      if (recipes[r].held && grid.dimensions == 2) grid.lengths[2] = 0.01;
      if (recipes[r].held && grid.dimensions == 1) grid.lengths[1] = grid.lengths[2] = 0.01;
      CHECK(solve(grid, &recipes[r], "20 + 100 * x", TOLERANCE) <= 50);
      check_is_steady(1e-6);
    }
}

static void test_a_rod_takes_one_iteration(void) {
  const body_recipe recipes[] = {
      {.conductivity = "exp(4 * sin(40 * x))", .source = "100", .faces = {HOT, COOLED}},
      {.conductivity = "1 + x", .held = "abs(x - 0.3) < 0.01", .source = "x", .faces = {RING, RING}}};
  for (int r = 0; r < 2; r++)
    for (int64_t cells = 999; cells <= 1001; cells++) CHECK_EQUAL(solve(rod_mesh(cells, 1), &recipes[r], "0", 1e-7), 1);
}

static void test_layers_are_resistances_in_series(void) {
  const body_recipe wall = {.conductivity = "if(x < 0.2, 1, 0.04)",
                            .faces = {{FACE_FIXED, "20", NULL, NULL}, {FACE_FIXED, "-10", NULL, NULL}}};
  solve(rod_mesh(100, 0.25), &wall, "-10", TOLERANCE);
  CHECK_CLOSE((rig_cell(&steady, 39) + rig_cell(&steady, 40)) / 2, 20 - 0.1 * 30 / 1.45, 1e-10);
}

static void test_iterations_do_not_grow_with_the_grid(void) {
  const char *conductivities[] = {NULL, "if(hypot(x - 0.43, y - 0.56) < 0.21, 1e4, 1)",
                                  "if(hypot(x - 0.43, y - 0.56) < 0.21, 1, 1e4)", "if(sin(23 * x) > 0.3, 1e4, 1)",
                                  "if(sin(23 * y + 7 * x) > 0.3, 1e4, 1)"};
  for (size_t i = 0; i < sizeof conductivities / sizeof *conductivities; i++) {
    const body_recipe recipe = {.conductivity = conductivities[i], .source = "100", .faces = {HOT, COLD}};
    int64_t coarse = solve((mesh){2, {64, 64, 1}, {1, 1, 1}}, &recipe, "0", 1e-8);
    CHECK(coarse <= 40);
    CHECK(2 * solve((mesh){2, {384, 384, 1}, {1, 1, 1}}, &recipe, "0", 1e-8) <= 3 * coarse);
  }
}

static void test_flat_cells_cost_no_more(void) {
  const body_recipe recipe = {.source = "1", .faces = {HOT, COLD, COOLED}};
  for (int axis = 0; axis < AXES; axis++) {
    mesh grid = {3, {30, 31, 32}, {1, 1, 1}};
    grid.lengths[axis] = 1e-3, grid.lengths[(axis + 1) % AXES] = 0.03;
    CHECK(solve(grid, &recipe, "0", 1e-8) <= 20);
    check_is_steady(1e-6);
  }
}

static void test_an_offset_changes_nothing(void) {
  const mesh grid = {2, {50, 40, 1}, {1, 1, 1}};
  const body_recipe low = {.source = "50", .faces = {HOT, COLD}},
                    high = {.source = "50",
                            .faces = {{FACE_FIXED, "1e5 + 100", NULL, NULL}, {FACE_FIXED, "1e5", NULL, NULL}}};
  int64_t iterations = solve(grid, &low, "0", 1e-5);
  double residual = steady.outcome.residual, middle = rig_cell(&steady, 1025);
  CHECK(residual > 0 && residual <= 1e-5);
  CHECK_EQUAL(solve(grid, &high, "1e5", 1e-5), iterations);
  CHECK_CLOSE(steady.outcome.residual, residual, 1e-3 * residual);

  /* Nor does the floor of rounding, which the offset raises above this tolerance, count as a failure. */
  solve(grid, &high, "0", 1e-15);
  CHECK(steady.outcome.residual > 1e-15 && steady.outcome.residual < 1e-10);
  CHECK_CLOSE(rig_cell(&steady, 1025) - 1e5, middle, 1e-3);
}

static void test_a_level_solution(void) {
  solve((mesh){2, {33, 20, 1}, {1, 1, 1}}, &(body_recipe){.faces = {HOT}}, "0", TOLERANCE);
  CHECK_CLOSE(rig_cell(&steady, 659), 100, 1e-11);
  CHECK(steady.outcome.residual <= TOLERANCE);
}

/* NAFEMS T2. The surface lies half a cell beyond the last centre, on a straight line. */
static void test_a_bar_with_a_radiating_end(void) {
  const body_recipe bar = {
      .conductivity = "55.6",
      .faces = {{FACE_FIXED, "1000 - 273.15", NULL, NULL},
                {FACE_EXCHANGING, "0.98 * 300^4 * " STEFAN_BOLTZMANN, NULL, "0.98 * " STEFAN_BOLTZMANN}}};
  solve(rod_mesh(20, 0.1), &bar, "-273.15", TOLERANCE);
  CHECK_CLOSE(1.5 * rig_cell(&steady, 19) - 0.5 * rig_cell(&steady, 18) + 273.15, 927.003950452, 1e-8);
}

static void test_radiation_as_the_only_anchor(void) {
  const body_recipe slab = {
      .conductivity = "2", .source = "5000", .faces = {{0}, {FACE_EXCHANGING, NULL, NULL, "5e-8"}}};
  const char *guesses[] = {"-273.15", "-1000", "20", "1e7", "1000 * sin(40 * x)"};
  for (size_t i = 0; i < sizeof guesses / sizeof *guesses; i++) {
    CHECK(solve((mesh){2, {25, 10, 1}, {0.1, 0.1, 1}}, &slab, guesses[i], TOLERANCE) <= 60);
    CHECK_CLOSE(rig_cell(&steady, 24), pow(500 / 5e-8, 0.25) - 273.15 + 500 * 0.002 / 2, 1e-7);
  }
}

static void test_no_solution_is_a_failure(void) {
  attempt(rod_mesh(9, 1), &(body_recipe){.source = "-500", .faces = {GLOWING}}, "20", TOLERANCE);
  CHECK(steady.outcome.failure);
  CHECK_CONTAINS(steady.outcome.failure, "absolute zero");
  attempt((mesh){2, {9, 8, 1}, {1, 1, 1}}, &(body_recipe){.source = "1 + x"}, "20", TOLERANCE);
  CHECK(steady.outcome.failure);
}

void check_steady_solutions(bool on_gpu) {
  uses_gpu = on_gpu;
  RUN(test_every_shape_and_face);
  RUN(test_a_rod_takes_one_iteration);
  RUN(test_layers_are_resistances_in_series);
  RUN(test_iterations_do_not_grow_with_the_grid);
  RUN(test_flat_cells_cost_no_more);
  RUN(test_an_offset_changes_nothing);
  RUN(test_a_level_solution);
  RUN(test_a_bar_with_a_radiating_end);
  RUN(test_radiation_as_the_only_anchor);
  RUN(test_no_solution_is_a_failure);
  rig_close(&steady);
}
