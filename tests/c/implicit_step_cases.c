#include "implicit_cases.h"

#include "check.h"
#include "stepping_cases.h"

#include <stdlib.h>
#include <string.h>

static bool uses_gpu;
static implicit_rig timed;

static void begin(mesh grid, const body_recipe *recipe, const char *initial) {
  rig_open(&timed, grid, recipe, initial, false, uses_gpu);
}

static void step(double until, double tolerance) {
  CHECK_OK(timed.context, implicit_step(timed.solver, until, tolerance, &timed.clock, &timed.ledger, &timed.outcome));
  if (timed.outcome.failure) check_fail(__FILE__, __LINE__, "%s", timed.outcome.failure);
}

static void march(double until, double tolerance) {
  while (timed.clock.time < until) step(until, tolerance);
  CHECK(timed.clock.time == until);
  CHECK_OK(timed.context, implicit_fetch(timed.solver, NULL, 0));
}

static const char ROUGH_START[] = "50 + 30 * sin(90 * x + 70 * y) * cos(50 * z)";

/* Euler's method with `count` steps. */
static field explicit_answer(double until, int64_t count) {
  field answer = make_field(timed.context, &timed.b.grid, ROUGH_START, false, 0);
  heat_ledger ledger = {0};
  reference_advance(timed.context, &timed.b, &answer, &(step_run){0, until / (double)count, 0, count}, &ledger);
  return answer;
}

static void test_the_explicit_list(void) {
  const mesh grids[] = {stepping_mesh(11, 0, 0), stepping_mesh(7, 6, 0), stepping_mesh(5, 3, 4)};
  for (int number = 0; number < 3 * STEPPING_CASES; number++) {
    const body_recipe recipe = stepping_recipe(number / 3);
    begin(grids[number % 3], &recipe, ROUGH_START);
    double until = 4 * reference_stable_step(&timed.b), before = energy_in(&timed.b, &timed.temperatures);
    march(until, 1e-5);
    CHECK_CLOSE(energy_in(&timed.b, &timed.temperatures) - before, ledger_sum(&timed.ledger), 1e-8 * before);

    field coarse = explicit_answer(until, 200), fine = explicit_answer(until, 400);
    for (int64_t i = 0; i < mesh_cells(&timed.b.grid); i++)
      CHECK_CLOSE(rig_cell(&timed, i), 2 * field_at(&fine, i) - field_at(&coarse, i), 2e-5 * timed.clock.scale);
    free(coarse.values), free(fine.values);
  }
}

/* NAFEMS T3, whose face must be taken at each stage's own time. */
static const body_recipe SWUNG_BAR = {
    .conductivity = "35",
    .capacity = "7200 * 440.5",
    .faces = {{FACE_FIXED, "0", NULL, NULL}, {FACE_FIXED, "100 * sin(pi * t / 40)", NULL, NULL}}};

static double swung_bar_at(double dt, double tolerance) {
  begin(rod_mesh(100, 0.1), &SWUNG_BAR, "0");
  timed.clock.next_dt = dt;
  march(32, tolerance);
  return (rig_cell(&timed, 79) + rig_cell(&timed, 80)) / 2;
}

static void test_second_order(void) {
  double coarse = swung_bar_at(1, 0), middle = swung_bar_at(0.5, 0), fine = swung_bar_at(0.25, 0);
  CHECK_EQUAL(timed.clock.steps, 128);
  CHECK_CLOSE((coarse - middle) / (middle - fine), 4, 0.1);
  CHECK_CLOSE(fine + (fine - middle) / 3, 36.6031159591 - 7.51e-3, 2e-5);
}

static void test_the_error_follows_the_tolerance(void) {
  double exact_in_time = swung_bar_at(0, 1e-8);
  for (int digits = 2; digits <= 6; digits++)
    CHECK_CLOSE(swung_bar_at(0, pow(10, -digits)), exact_in_time, 100 * pow(10, -digits));
}

static const body_recipe QUENCHED = {.faces = {{FACE_FIXED, "100", NULL, NULL}}};

static void test_a_huge_step_damps_every_mode(void) {
  begin((mesh){2, {40, 30, 1}, {1, 1, 1}}, &QUENCHED, "100 * (x < 0.5)");
  timed.clock.next_dt = 1e9;
  march(1e9, 0);
  for (int64_t i = 0; i < 1200; i++) CHECK_CLOSE(rig_cell(&timed, i), 100, 1e-5);
}

static void test_a_face_stepped_to_a_new_temperature(void) {
  begin(rod_mesh(2000, 1), &QUENCHED, "0");
  march(1e-3, 1e-5);
  CHECK(timed.clock.steps < 1000);
  for (int i = 0; i < 2000; i++)
    CHECK_CLOSE(rig_cell(&timed, i), 100 * erfc((i + 0.5) / 2000 / (2 * sqrt(1e-3))), 2e-3);
  CHECK_CLOSE(timed.ledger.faces[0], energy_in(&timed.b, &timed.temperatures), 1e-8);
}

/* Each gives one joule, in a thousandth or a millionth of the run. */
static void test_no_pulse_is_missed(void) {
  const body_recipe pulses[] = {
      {.source = "1", .source_pulse = "1e4 * (37 < t < 37.0001)"},
      {.source = "1", .source_pulse = "exp(-((t - 61.3) / 0.01)^2) / (0.01 * sqrt(pi))"},
      {.source = "1", .source_pulse = "(t + 500 * (12.3 < t < 12.4)) / 5050"},
      {.source = "1", .source_pulse = "4e-8 * t^3"},
      {.moving_source = "20 * (abs(t - 80) < 0.05) * (x < 0.5)"},
      {.faces = {{FACE_EXCHANGING, "100 * (mod(t, 10) > 9.999)", NULL, NULL}}},
      {.faces = {{FACE_EXCHANGING, "10 * (0 < t < 0.1)", NULL, NULL}}},
  };
  for (size_t i = 0; i < sizeof pulses / sizeof *pulses; i++) {
    begin(rod_mesh(10, 1), &pulses[i], "0");
    march(100, 1e-4);
    CHECK_CLOSE(energy_in(&timed.b, &timed.temperatures), 1, 1e-3);
    CHECK(timed.clock.steps < 2000);
  }
}

/* A thin sheet has one temperature, whose inverse cube rises steadily. */
static void test_radiative_cooling(void) {
  const body_recipe sheet = {
      .conductivity = "1e6", .capacity = "1e6", .faces = {{FACE_EXCHANGING, NULL, NULL, "5e-8"}}};
  begin(rod_mesh(4, 1e-3), &sheet, "2000 - 273.15");
  march(1e4, 1e-5);
  CHECK_CLOSE(rig_cell(&timed, 3) + 273.15, 1 / cbrt(pow(2000, -3) + 3 * 5e-8 * 1e4 / 1e3), 2000 * 1e-5);

  begin(rod_mesh(4, 1e-3), &sheet, "2000");
  timed.clock.next_dt = 100;
  CHECK_OK(timed.context, implicit_step(timed.solver, 100, 0, &timed.clock, &timed.ledger, &timed.outcome));
  CHECK_OK(timed.context, implicit_fetch(timed.solver, NULL, 0));
  CHECK(timed.outcome.failure && timed.clock.time == 0 && rig_cell(&timed, 3) == 2000);
}

static void test_a_restart_has_the_same_bits(void) {
  const mesh grid = {2, {70, 65, 1}, {0.1, 0.1, 1}};
  begin(grid, &SWUNG_BAR, "20 * y");
  for (int i = 0; i < 5; i++) step(32, 1e-3);
  CHECK_OK(timed.context, implicit_fetch(timed.solver, NULL, 0));

  size_t bytes = (size_t)mesh_cells(&grid) * sizeof(double);
  field copy = make_field(timed.context, &grid, "0", false, 0);
  memcpy(copy.values, timed.temperatures.values, bytes);
  implicit_clock clock = timed.clock;
  heat_ledger ledger = timed.ledger;
  implicit_outcome outcome = {0};
  implicit_solver *fresh = NULL;
  CHECK_OK(timed.context, implicit_open(timed.context, &timed.b, &copy, false, uses_gpu, &fresh));
  while (clock.time < 32 && !outcome.failure)
    CHECK_OK(timed.context, implicit_step(fresh, 32, 1e-3, &clock, &ledger, &outcome));
  const int64_t listed[] = {69, 2000};
  CHECK_OK(timed.context, implicit_fetch(fresh, listed, 2));
  implicit_close(fresh);

  march(32, 1e-3);
  CHECK(clock.steps == timed.clock.steps && ledger.faces[1] == timed.ledger.faces[1]);
  for (int i = 0; i < 2; i++) CHECK(field_at(&copy, listed[i]) == rig_cell(&timed, listed[i]));
  free(copy.values);
}

void check_implicit_steps(bool on_gpu) {
  uses_gpu = on_gpu;
  RUN(test_second_order);
  RUN(test_the_error_follows_the_tolerance);
  RUN(test_a_huge_step_damps_every_mode);
  RUN(test_a_face_stepped_to_a_new_temperature);
  RUN(test_no_pulse_is_missed);
  RUN(test_radiative_cooling);
  RUN(test_a_restart_has_the_same_bits);
  RUN(test_the_explicit_list);
  rig_close(&timed);
}
