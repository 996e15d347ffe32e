/* Heat and integration, on problems whose answers are known in closed form. */
#include "bench_probes.h"
#include "console.h"
#include "progress.h"

#include <stdio.h>
#include <stdlib.h>

#define TOLERANCE 1e-10 /* above rounding and the trapezoid rule's error, and far below what a missed step changes */

/* An insulated unit square takes this many explicit steps for each cell along its side, each of half the stable limit.
 * It starts as a product of cosines, which every step only multiplies by a known factor. */
enum { STEPS_A_CELL = 4 };
#define STEP_OVER_CELL_AREA 0.125

static treadle_status set_number(treadle_context *context, treadle_heat_case *plate, const char *key, double number) {
  char text[32];
  snprintf(text, sizeof text, "%.17g", number);
  return treadle_heat_case_set(context, plate, key, text);
}

static treadle_status describe_plate(treadle_context *context, double side, treadle_heat_case *plate) {
  treadle_status status = treadle_heat_case_set(context, plate, "size", "1,1");
  if (status == TREADLE_OK) status = treadle_heat_case_set(context, plate, "initial", "cos(2*pi*x)*cos(2*pi*y)");
  if (status == TREADLE_OK) status = set_number(context, plate, "cells", side);
  if (status == TREADLE_OK) status = set_number(context, plate, "steps", STEPS_A_CELL * side);
  return status == TREADLE_OK ? set_number(context, plate, "dt", STEP_OVER_CELL_AREA / (side * side)) : status;
}

static bool has_decayed_exactly(const treadle_heat_result *run, int64_t side) {
  double *cells = require_memory(side * side, sizeof *cells), *wave = require_memory(side, sizeof *wave);
  double angle = M_PI / (double)side;
  double decay = pow(1 - 8 * STEP_OVER_CELL_AREA * sin(angle) * sin(angle), STEPS_A_CELL * (double)side);
  treadle_heat_result_cells(run, cells);
  for (int64_t i = 0; i < side; i++) wave[i] = cos(angle * (double)(2 * i + 1));
  bool exact = true;
  for (int64_t j = 0; j < side; j++)
    for (int64_t i = 0; i < side; i++) exact &= fabs(cells[j * side + i] - decay * wave[i] * wave[j]) <= TOLERANCE;
  free(cells);
  free(wave);
  return exact;
}

treadle_status try_heat(treadle_context *context, int64_t size, trial *result) {
  double side = round(cbrt((double)size / STEPS_A_CELL)), updates = STEPS_A_CELL * side * side * side;
  treadle_heat_case *plate = NULL;
  treadle_heat_result *run = NULL;
  treadle_status status = treadle_heat_case_create(context, &plate);
  if (status == TREADLE_OK) status = describe_plate(context, side, plate);
  if (status == TREADLE_OK) status = treadle_heat_run(context, plate, &run);
  if (status == TREADLE_OK) {
    treadle_heat_report report = TREADLE_HEAT_REPORT_INIT;
    treadle_heat_result_report(run, &report);
    *result =
        (trial){updates, updates / report.solve_seconds, report.solve_seconds, has_decayed_exactly(run, (int64_t)side)};
  }
  treadle_heat_result_destroy(run);
  treadle_heat_case_destroy(plate);
  return status;
}

treadle_status try_integration(treadle_context *context, int64_t size, trial *result) {
  const treadle_range range = {.name = "x", .lower = 0, .upper = 1};
  const treadle_integral integral = {
      .size = sizeof integral, .formula = "exp(-x^2)", .ranges = &range, .dimensions = 1};
  treadle_integrate_options options = TREADLE_INTEGRATE_OPTIONS_INIT;
  options.rule = TREADLE_RULE_TRAPEZOID;
  options.intervals = size;
  treadle_integral_report report = TREADLE_INTEGRAL_REPORT_INIT;
  double started = seconds_now();
  treadle_status status = treadle_integrate(context, &integral, NULL, &options, &report);
  double seconds = seconds_now() - started, points = (double)report.evaluations;
  *result = (trial){points, points / seconds, seconds, fabs(report.value - sqrt(M_PI) / 2 * erf(1)) <= TOLERANCE};
  return status;
}
