/* The entry points: a whole run, and its result. */
#include "heat/run.h"

#include "base/clock.h"
#include "base/memory.h"
#include "heat/measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Of the heat that a body's differences of temperature hold. Floats that lose more have rounded their steps away. */
#define FLOAT_IMBALANCE 1e-2
/* Of the temperatures: differences below these shares of them count as none, in float and in a steady solution. */
#define FLOAT_RESOLUTION 1e-4
#define SLIGHT_SLOPE 1e-6

struct treadle_heat_result {
  treadle_heat_report report;
  field temperatures;
  double (*places)[AXES], *probes, *errors;
};

/* The sum of the terms, as a share of the largest of them and of `scale`. */
static double imbalance_of(const heat_ledger *in, double stored, double scale) {
  double sum = in->source + in->held - stored,
         largest = fmax(fmax(fabs(in->source), fabs(in->held)), fmax(fabs(stored), scale));
  for (int face = 0; face < FACES; face++) {
    sum += in->faces[face];
    largest = fmax(largest, fabs(in->faces[face]));
  }
  return largest > 0 ? fabs(sum) / largest : 0;
}

static void report_balance(const heat_run *run, const heat_ledger *flows, treadle_heat_report *report) {
  const heat_ledger *heats = &run->progress.ledger;
  const mesh *grid = &run->b.grid;
  memcpy(report->face_flows, flows->faces, sizeof flows->faces);
  memcpy(report->face_heats, heats->faces, sizeof heats->faces);
  report->source_flow = flows->source;
  report->held_flow = flows->held;
  report->source_heat = heats->source;
  report->held_heat = heats->held;
  double volume = mesh_cell_volume(grid) * (double)mesh_cells(grid), stored = report->energy - report->initial_energy;
  if (run->plan.method == PLAN_STEADY) {
    /* A body at one temperature has flows of mere rounding, so they are set against those of a slight slope. */
    double slight = SLIGHT_SLOPE * fmax(fabs(report->least), fabs(report->greatest));
    report->imbalance = imbalance_of(
        flows, 0, slight * value_in(&run->b.conductivity, 0) * volume / (grid->lengths[0] * grid->lengths[0]));
    return;
  }
  double uneven = value_in(&run->b.capacity, 0) * volume * (report->greatest - report->least);
  report->imbalance =
      imbalance_of(heats, stored, fmax(uneven, fmax(fabs(report->energy), fabs(report->initial_energy))));
  if (run->temperatures.is_float &&
      imbalance_of(heats, stored, fmax(uneven, FLOAT_RESOLUTION * fabs(report->energy))) > FLOAT_IMBALANCE)
    notify(run->setup.context, TREADLE_WARNING,
           "the energy does not balance: these steps are too small for float, so use double");
}

static treadle_status make_report(const heat_run *run, treadle_heat_report *report) {
  static const char *const METHODS[] = {
      [PLAN_EXPLICIT] = "explicit", [PLAN_IMPLICIT] = "implicit", [PLAN_STEADY] = "steady"};
  treadle_context *context = run->setup.context;
  const heat_progress *progress = &run->progress;
  field_summary summary = heat_summarise(&run->b, &run->temperatures, context->threads);
  const char *failure = isfinite(summary.energy) ? run->outcome.failure : "the temperatures are no longer finite";
  bool is_steady = run->plan.method == PLAN_STEADY;
  bool is_split = run->plan.dt > 0 &&
                  progress->time > progress->origin + ((double)progress->steps_from_origin + 1e-6) * progress->dt;
  *report = (treadle_heat_report){.size = sizeof *report,
                                  .dimensions = run->b.grid.dimensions,
                                  .converged = !failure,
                                  .time = progress->time,
                                  .step = progress->dt,
                                  .stable_step = run->plan.stable_step,
                                  .steps = progress->steps + is_split,
                                  .iterations = run->outcome.iterations,
                                  .residual = run->outcome.residual,
                                  .least = summary.least,
                                  .mean = summary.mean,
                                  .greatest = summary.greatest,
                                  .energy = summary.energy,
                                  .initial_energy = is_steady ? summary.energy : progress->initial_energy,
                                  .probe_count = run->setup.problem->probe_count,
                                  .field_error = NAN};
  memcpy(report->cells, run->b.grid.cells, sizeof report->cells);
  memcpy(report->lengths, run->b.grid.lengths, sizeof report->lengths);
  snprintf(report->method, sizeof report->method, "%s", METHODS[run->plan.method]);
  snprintf(report->device, sizeof report->device, run->on_gpu ? "gpu:%d" : "cpu", context->gpu_number);
  snprintf(report->reason, sizeof report->reason, "%s", failure ? failure : "");
  heat_ledger flows = {0};
  TRY(heat_measure_flows(context, &run->b, &run->temperatures, progress->time, &flows));
  report_balance(run, &flows, report);
  if (run->setup.problem->unit != UNIT_UNSTATED && summary.least < -run->b.absolute_offset - 1e-6)
    notify(context, TREADLE_WARNING, "some temperatures are below absolute zero");
  return TREADLE_OK;
}

static treadle_status solve_case(heat_run *run, treadle_heat_result *result) {
  const treadle_heat_case *problem = run->setup.problem;
  treadle_heat_report *report = &result->report;
  double started = clock_seconds(), write_seconds = 0;
  TRY(heat_run_open(run));
  double opened = clock_seconds();
  treadle_status status = heat_run_solve(run, &write_seconds);
  double solved = clock_seconds();
  if (status == TREADLE_OK) status = heat_run_write(run);
  TRY(status == TREADLE_CANCELLED ? heat_run_rescue(run) : status);
  double written = clock_seconds();

  TRY(make_report(run, report));
  report->prepare_seconds = opened - started;
  report->solve_seconds = solved - opened - write_seconds;
  report->write_seconds = written - solved + write_seconds;
  for (int i = 0; i < problem->probe_count; i++) {
    memcpy(result->places[i], problem->probes[i].place, sizeof result->places[i]);
    result->errors[i] = NAN;
  }
  TRY(heat_run_probe(run, result->probes));
  heat_run_close_device(run);
  if (problem->estimates_error && report->converged)
    TRY(heat_estimate_error(run, result->probes, result->errors, &report->field_error));
  result->temperatures = run->temperatures;
  run->temperatures.values = NULL;
  return TREADLE_OK;
}

treadle_status treadle_heat_run(treadle_context *context, const treadle_heat_case *problem,
                                treadle_heat_result **result) {
  *result = NULL;
  heat_run run = {.setup = {.context = context, .problem = problem}};
  TRY(heat_check_case(context, problem, &run.setup.given));
  run.setup.grid = run.setup.given;
  treadle_heat_result *made =
      allocate_zeroed(1, sizeof *made + (size_t)problem->probe_count * (AXES + 2) * sizeof(double));
  if (!made) return OUT_OF_MEMORY(context);
  made->probes = (double *)(made + 1);
  made->errors = made->probes + problem->probe_count;
  made->places = (void *)(made->errors + problem->probe_count);
  treadle_status status = solve_case(&run, made);
  heat_run_release(&run);
  if (status == TREADLE_OK)
    *result = made;
  else
    treadle_heat_result_destroy(made);
  return status;
}

void treadle_heat_result_destroy(treadle_heat_result *result) {
  if (result) free(result->temperatures.values);
  free(result);
}

void treadle_heat_result_report(const treadle_heat_result *result, treadle_heat_report *report) {
  copy_versioned(report, &result->report);
}

void treadle_heat_result_probe(const treadle_heat_result *result, int probe, double *place, double *temperature,
                               double *error) {
  bool exists = probe >= 0 && probe < result->report.probe_count;
  for (int axis = 0; place && axis < AXES; axis++) place[axis] = exists ? result->places[probe][axis] : NAN;
  if (temperature) *temperature = exists ? result->probes[probe] : NAN;
  if (error) *error = exists ? result->errors[probe] : NAN;
}

void treadle_heat_result_cells(const treadle_heat_result *result, double *temperatures) {
  for (int64_t cell = 0; cell < mesh_cells(&result->temperatures.grid); cell++)
    temperatures[cell] = field_at(&result->temperatures, cell);
}
