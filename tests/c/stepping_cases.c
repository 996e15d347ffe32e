#include "stepping_cases.h"

#include "base/context.h"
#include "check.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The temperatures stay within about SPAN of OFFSET, and differ from cell to cell. */
static const char START[] = "300 + 40*sin(170*x + 1)*cos(110*y) + 25*sin(230*z + 37*x + 61*y)";
static const double OFFSET = 290, SPAN = 100, MOST_CAPACITY = 5e6;

mesh stepping_mesh(int64_t nx, int64_t ny, int64_t nz) {
  const int64_t cells[AXES] = {nx, ny, nz};
  const double spacings[AXES] = {0.01, 0.013, 0.008};
  mesh grid = {0, {1, 1, 1}, {1, 1, 1}};
  for (int axis = 0; axis < AXES && cells[axis] > 0; axis++) {
    grid.dimensions++;
    grid.cells[axis] = cells[axis];
    grid.lengths[axis] = (double)cells[axis] * spacings[axis];
  }
  return grid;
}

enum { SHUT, WRAP, FIXED, FLUX, COOLED, GLOWING, FIXED_PLACE, FIXED_TIME, COOLED_PLACE, COOLED_TIME, FIXED_BOTH, ALL };

static const face_recipe WALLS[] = {
    [SHUT] = {FACE_INSULATED, NULL, NULL, NULL},
    [WRAP] = {FACE_PERIODIC, NULL, NULL, NULL},
    [FIXED] = {FACE_FIXED, "350", NULL, NULL},
    [FLUX] = {FACE_EXCHANGING, "9000", NULL, NULL},
    [COOLED] = {FACE_EXCHANGING, "800*220", "800", NULL},
    [GLOWING] = {FACE_EXCHANGING, "5e-8*500^4", NULL, "5e-8"},
    [FIXED_PLACE] = {FACE_FIXED, "300 + 50*sin(90*x + 70*y + 50*z)", NULL, NULL},
    [FIXED_TIME] = {FACE_FIXED, "300 + 60*sin(0.7*t)", NULL, NULL},
    [COOLED_PLACE] = {FACE_EXCHANGING, "250*(900 + 700*cos(80*x + 60*y + 95*z))", "900 + 700*cos(80*x + 60*y + 95*z)",
                      NULL},
    [COOLED_TIME] = {FACE_EXCHANGING, "340*(900 + 700*cos(t))", "900 + 700*cos(t)", NULL},
    [FIXED_BOTH] = {FACE_FIXED, "300 + 50*sin(90*x + 70*y + 50*z + 0.9*t)", NULL, NULL},
    [ALL] = {FACE_EXCHANGING, "2e5 + 5e4*sin(75*x + 85*y + 65*z - t)", "600 + 300*cos(55*x + 45*y + 99*z + t)",
             "3e-8 + 2e-8*sin(40*x + 50*y + 60*z + 0.5*t)"}};

static const char LAYERS[] = "if(sin(47*x + 31*y + 59*z) > 0.2, 60, 3)", GRADED[] = "4e6 + 1e6*sin(83*x + 67*y + 41*z)";
static const char END[] = "x < 0.01", SPECKS[] = "sin(2110*x + 970*y + 1310*z) > 0.8";
static const char LUMPS[] = "sin(13*x + 1)*cos(17*y)*cos(19*z) > 0.7";
static const char PATCHY[] = "2e6*(0.3 + sin(53*x + 71*y + 89*z))", PULSE[] = "0.5 + sin(0.8*t)";
static const char MOVING[] = "2e6*(0.3 + sin(53*x + 71*y + 89*z - 0.6*t))";

/* The first ten. The rest take each kind of face round all six faces. */
static const struct {
  body_recipe inside;
  int walls[FACES];
} LIST[] = {{{.held = END}, {SHUT, SHUT, SHUT, SHUT, SHUT, SHUT}},
            {{.held = NULL}, {WRAP, WRAP, WRAP, WRAP, WRAP, WRAP}},
            {{.held = NULL}, {FIXED, SHUT, SHUT, FIXED, FIXED, FIXED}},
            {{.source = "1e6"}, {COOLED, COOLED, COOLED, FLUX, FLUX, COOLED}},
            {{.conductivity = LAYERS, .capacity = GRADED}, {COOLED, FIXED, SHUT, COOLED, COOLED, SHUT}},
            {{.conductivity = LAYERS, .held = SPECKS, .source = PATCHY}, {WRAP, WRAP, WRAP, WRAP, WRAP, WRAP}},
            {{.held = LUMPS, .source = "1e6", .source_pulse = PULSE}, {WRAP, WRAP, ALL, FIXED_TIME, SHUT, GLOWING}},
            {{.capacity = GRADED, .moving_source = MOVING}, {FIXED_BOTH, GLOWING, WRAP, WRAP, ALL, FLUX}},
            {{.held = SPECKS, .source = PATCHY}, {ALL, COOLED_PLACE, FIXED_PLACE, COOLED_TIME, WRAP, WRAP}},
            {{.held = SPECKS, .moving_source = MOVING}, {WRAP, WRAP, FIXED, SHUT, WRAP, WRAP}}};

static const body_recipe INSIDES[] = {{.held = NULL},
                                      {.conductivity = LAYERS, .capacity = GRADED, .held = LUMPS, .source = "1e6"},
                                      {.source = PATCHY, .source_pulse = PULSE},
                                      {.conductivity = LAYERS, .held = END, .source = PATCHY, .source_pulse = PULSE},
                                      {.held = SPECKS}};

body_recipe stepping_recipe(int number) {
  const int listed = sizeof LIST / sizeof *LIST, insides = sizeof INSIDES / sizeof *INSIDES, kinds = ALL - FIXED + 1;
  body_recipe recipe = number < listed ? LIST[number].inside : INSIDES[number % insides];
  for (int face = 0; face < FACES; face++)
    recipe.faces[face] = WALLS[number < listed ? LIST[number].walls[face] : FIXED + (number + 3 * face) % kinds];
  if (!recipe.conductivity) recipe.conductivity = "40";
  if (!recipe.capacity) recipe.capacity = "4e6";
  return recipe;
}

typedef struct {
  treadle_context *context;
  const stepping_table *table;
  const body *b;
  const char *start;
  bool is_float;
  double offset;
  step_run run;
} trial;

typedef struct {
  field temperatures;
  heat_ledger ledger;
} outcome;

static stepper *open_trial(const trial *t, int most_fused, field *temperatures) {
  stepper *opened = NULL;
  *temperatures = make_field(t->context, &t->b->grid, t->start, t->is_float, t->offset);
  CHECK(t->table->bytes_needed(t->b, t->is_float) >= 0);
  CHECK_OK(t->context, t->table->open(t->context, t->b, temperatures, most_fused, &opened));
  return opened;
}

static outcome in_one_call(const trial *t, int most_fused) {
  outcome result = {0};
  stepper *opened = open_trial(t, most_fused, &result.temperatures);
  CHECK_OK(t->context, t->table->advance(opened, &t->run, &result.ledger));
  CHECK_OK(t->context, t->table->fetch(opened, NULL, 0));
  t->table->close(opened);
  return result;
}

/* On one thread, in calls of 1, 2, 5, 14... steps. The cells that are fetched alone must be the final ones. */
static outcome in_many_calls(const trial *t, int most_fused) {
  const int threads = t->context->threads;
  const int64_t end = t->run.first + t->run.count, cells = mesh_cells(&t->b->grid);
  const int64_t listed[] = {cells - 1, 0, cells / 2, cells / 3, 0};
  enum { LISTED = sizeof listed / sizeof *listed };
  outcome result = {0};
  t->context->threads = 1;
  stepper *opened = open_trial(t, most_fused, &result.temperatures);
  step_run part = t->run;
  for (int64_t count = 1; part.first < end; part.first += part.count, count = 3 * count - 1) {
    part.count = least(count, end - part.first);
    CHECK_OK(t->context, t->table->advance(opened, &part, &result.ledger));
    CHECK_OK(t->context, t->table->fetch(opened, count == 2 ? NULL : listed, count == 2 ? 0 : LISTED));
  }
  CHECK_OK(t->context, t->table->fetch(opened, listed, LISTED));
  double fetched[LISTED];
  for (int i = 0; i < LISTED; i++) fetched[i] = field_at(&result.temperatures, listed[i]);
  CHECK_OK(t->context, t->table->fetch(opened, NULL, 0));
  for (int i = 0; i < LISTED; i++) CHECK_CLOSE(fetched[i], field_at(&result.temperatures, listed[i]), 0);
  t->table->close(opened);
  t->context->threads = threads;
  return result;
}

static void expect_close(const trial *t, const char *what, int64_t index, double actual, double expected,
                         double tolerance) {
  if (fabs(actual - expected) <= tolerance) return;
  const int64_t *cells = t->b->grid.cells;
  check_fail(__FILE__, __LINE__,
             "%s %" PRId64 " is %.17g, not %.17g within %.2g (%s, %" PRId64 " x %" PRId64 " x %" PRId64 " cells)", what,
             index, actual, expected, tolerance, t->is_float ? "float" : "double", cells[0], cells[1], cells[2]);
}

static void expect_cells(const trial *t, const char *what, const field *actual, const field *expected,
                         double tolerance) {
  for (int64_t cell = 0; cell < mesh_cells(&t->b->grid); cell++)
    expect_close(t, what, cell, field_at(actual, cell), field_at(expected, cell), tolerance);
}

/* In degrees: a few units in the last place, growing as a random walk. A double carries the offset too. */
static double rounding(const trial *t) {
  return 4 * (t->is_float ? FLT_EPSILON * SPAN : DBL_EPSILON * 8 * (OFFSET + SPAN)) * sqrt((double)t->run.count + 4);
}

static void expect_ledger(const trial *t, const outcome *actual, const heat_ledger *expected, double initial_energy) {
  const mesh *grid = &t->b->grid;
  const double cell_joules = rounding(t) * MOST_CAPACITY * mesh_cell_volume(grid), steps = (double)t->run.count;
  const double body_joules = cell_joules * ((double)mesh_cells(grid) + steps);
  const heat_ledger *ledger = &actual->ledger;
  for (int face = 0; face < FACES; face++)
    expect_close(t, "the heat through face", face, ledger->faces[face], expected->faces[face],
                 expected->faces[face] == 0 ? 0 : cell_joules * steps * (double)mesh_face_cells(grid, face));
  expect_close(t, "the heat of source", 0, ledger->source, expected->source, expected->source == 0 ? 0 : body_joules);
  expect_close(t, "the heat of hold", 0, ledger->held, expected->held, t->b->held ? body_joules : 0);
  expect_close(t, "the sum of ledger", 0, ledger_sum(ledger), energy_in(t->b, &actual->temperatures) - initial_energy,
               body_joules);
}

void check_stepping_case(treadle_context *context, const stepping_table *table, const mesh *grid,
                         const body_recipe *recipe, int64_t steps) {
  body b = make_body(context, grid, recipe);
  const step_run run = {.origin = 0.25, .dt = 0.97 * reference_stable_step(&b), .first = 3, .count = steps};
  outcome expected = {.temperatures = make_field(context, grid, START, false, 0)};
  const double initial_energy = energy_in(&b, &expected.temperatures);
  reference_advance(context, &b, &expected.temperatures, &run, &expected.ledger);

  for (int is_float = 0; is_float < 2; is_float++) {
    const trial t = {context, table, &b, START, is_float, OFFSET, run};
    const outcome results[] = {in_one_call(&t, 1), in_one_call(&t, 0), in_many_calls(&t, 3)};
    expect_cells(&t, "after single steps, cell", &results[0].temperatures, &expected.temperatures, rounding(&t));
    expect_cells(&t, "after fused steps, cell", &results[1].temperatures, &results[0].temperatures, 0);
    expect_cells(&t, "after many calls, cell", &results[2].temperatures, &results[0].temperatures, 0);
    for (size_t i = 0; i < sizeof results / sizeof *results; i++) {
      expect_ledger(&t, &results[i], &expected.ledger, initial_energy);
      free(results[i].temperatures.values);
    }
  }
  free(expected.temperatures.values);
  body_release(&b);
}

void check_stepping_grid(treadle_context *context, const stepping_table *table, mesh grid, int64_t steps) {
  for (int number = 0; number < STEPPING_CASES; number++) {
    const body_recipe recipe = stepping_recipe(number);
    if (getenv("TREADLE_TRACE_CASES")) printf("case %d\n", number), fflush(stdout);
    check_stepping_case(context, table, &grid, &recipe, steps);
  }
}

/* Each cell becomes the mean of its neighbours; the first is held, and the last is its own neighbour. */
static void check_classic_rod(treadle_context *context, const stepping_table *table, bool is_float) {
  enum { CELLS = 1000, STEPS = 5000 };
  double rods[2][CELLS];
  for (int i = 0; i < CELLS; i++) rods[0][i] = rods[1][i] = i == 0 ? 100 : 20;
  for (int step = 0; step < STEPS; step++) {
    const double *old = rods[step % 2];
    for (int i = 1; i < CELLS; i++) rods[1 - step % 2][i] = (old[i - 1] + old[least(i + 1, CELLS - 1)]) / 2;
  }
  const mesh grid = {1, {CELLS, 1, 1}, {CELLS, 1, 1}};
  body b = make_body(context, &grid, &(body_recipe){.held = "x < 1"});
  const trial t = {context, table, &b, "if(x < 1, 100, 20)", is_float, 20, {.dt = 0.5, .count = STEPS}};
  const outcome result = in_one_call(&t, 0);
  const field expected = {grid, false, 0, rods[STEPS % 2]};
  expect_cells(&t, "the classic rod's cell", &result.temperatures, &expected, is_float ? 1e-3 : 1e-11);
  expect_close(&t, "the heat of hold", 0, result.ledger.held, energy_in(&b, &expected) - (100 + 20 * (CELLS - 1)),
               is_float ? 0.05 : 1e-8);
  free(result.temperatures.values);
  body_release(&b);
}

static void check_constant_field(treadle_context *context, const stepping_table *table, mesh grid, bool is_float) {
  const body_recipe recipes[] = {{.conductivity = "40", .capacity = "4e6"},
                                 {.conductivity = LAYERS, .capacity = GRADED}};
  for (size_t i = 0; i < sizeof recipes / sizeof *recipes; i++) {
    body b = make_body(context, &grid, &recipes[i]);
    const trial t = {context, table, &b, "301.7", is_float, OFFSET, {.dt = reference_stable_step(&b), .count = 30}};
    const field start = make_field(context, &grid, t.start, is_float, OFFSET), end = in_one_call(&t, 0).temperatures;
    expect_cells(&t, "a constant field's cell", &end, &start, 0);
    free(start.values), free(end.values);
    body_release(&b);
  }
}

/* What is left of a wave about the offset, in a periodic unit box, whose shape must be kept to within `tolerance`. */
static double wave_amplitude(trial t, mesh grid, const char *wave, double tolerance) {
  char start[128];
  snprintf(start, sizeof start, "%g + %s", t.offset, wave);
  body_recipe recipe = {0};
  for (int face = 0; face < FACES; face++) recipe.faces[face] = WALLS[WRAP];
  body b = make_body(t.context, &grid, &recipe);
  t.b = &b, t.start = start;
  const field shape = make_field(t.context, &grid, wave, false, 0), end = in_one_call(&t, 0).temperatures;
  double along = 0, norm = 0;
  for (int64_t cell = 0; cell < mesh_cells(&grid); cell++) {
    along += (field_at(&end, cell) - t.offset) * field_at(&shape, cell);
    norm += field_at(&shape, cell) * field_at(&shape, cell);
  }
  for (int64_t cell = 0; cell < mesh_cells(&grid); cell++)
    expect_close(&t, "a wave's cell", cell, field_at(&end, cell) - t.offset, along / norm * field_at(&shape, cell),
                 tolerance);
  free(shape.values), free(end.values);
  body_release(&b);
  return along / norm;
}

/* Each step multiplies a wave by 1 - 4 dt / dx^2 x the sum over the axes of sin^2(pi x waves x dx). */
static void check_waves(treadle_context *context, const stepping_table *table, bool is_float) {
  const char *waves[] = {"sin(2*pi*x)", "sin(2*pi*x)*sin(4*pi*y)", "sin(2*pi*x)*sin(4*pi*y)*sin(6*pi*z)"};
  const double amplitudes[] = {0.82107001970179274, 0.37310757096681943, 0.062179354939675599};
  const double tolerance = is_float ? 1e-6 : 2e-14;
  trial t = {.context = context, .table = table, .is_float = is_float, .run = {.dt = 1e-4, .count = 50}};
  for (int axis = 0; axis < AXES; axis++) {
    const mesh grid = {axis + 1, {32, axis > 0 ? 32 : 1, axis > 1 ? 32 : 1}, {1, 1, 1}};
    CHECK_CLOSE(wave_amplitude(t, grid, waves[axis], tolerance), amplitudes[axis], tolerance);
  }

  /* On so fine a rod, a step's change is below the last place of a float near 300. */
  const mesh rod = {1, {4096, 1, 1}, {1, 1, 1}};
  const double lost = 0.0289853430455;
  t.offset = 300, t.run = (step_run){.dt = 0.25 / 4096 / 4096, .count = 50000};
  CHECK_CLOSE(1 - wave_amplitude(t, rod, waves[0], is_float ? 1e-3 : 1e-9), lost, is_float ? lost / 100 : 1e-9);
}

void check_stepping(treadle_context *context, const stepping_table *table) {
  static const int64_t sizes[][AXES] = {{1},       {2},       {3},        {37},      {1, 1},    {1, 9},
                                        {9, 1},    {2, 2},    {21, 11},   {1, 1, 1}, {2, 2, 2}, {1, 5, 4},
                                        {5, 1, 4}, {5, 4, 1}, {19, 2, 3}, {11, 7, 6}};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
    check_stepping_grid(context, table, stepping_mesh(sizes[i][0], sizes[i][1], sizes[i][2]), 13);
  for (int is_float = 0; is_float < 2; is_float++) {
    check_classic_rod(context, table, is_float);
    check_waves(context, table, is_float);
    for (int axes = 1; axes <= AXES; axes++)
      check_constant_field(context, table, stepping_mesh(35, axes > 1 ? 9 : 0, axes > 2 ? 5 : 0), is_float);
  }
}
