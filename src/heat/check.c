/* What can be said against a case from its keys alone. */
#include "heat/setup.h"

#include "io/field_file.h"
#include "io/output_file.h"

#include <stdint.h>

#define REFUSE(context, ...) FAIL(context, TREADLE_ERROR_ARGUMENT, __VA_ARGS__)
#define MOST_CELLS 0x1p46

/* Along the longest axis, by the number of dimensions. */
static const int DEFAULT_CELLS[] = {0, 200, 100, 48};

static treadle_status make_mesh(treadle_context *context, const treadle_heat_case *problem, mesh *grid) {
  int dimensions = (int)greatest(problem->size_count, problem->cells_count);
  if (!problem->size_count) return REFUSE(context, "give the body's size, in metres: one, two or three lengths");
  if (problem->size_count != dimensions && problem->size_count != 1)
    return REFUSE(context, "size has %d values, but cells has %d", problem->size_count, problem->cells_count);
  if (problem->cells_count != dimensions && problem->cells_count > 1)
    return REFUSE(context, "size has %d values, but cells has %d", problem->size_count, problem->cells_count);
  *grid = (mesh){dimensions, {1, 1, 1}, {1, 1, 1}};
  double longest = 0, cells = 1;
  for (int axis = 0; axis < dimensions; axis++) {
    grid->lengths[axis] = problem->size[problem->size_count > 1 ? axis : 0];
    longest = fmax(longest, grid->lengths[axis]);
  }
  for (int axis = 0; axis < dimensions; axis++) {
    int64_t usual = greatest(4, llround(DEFAULT_CELLS[dimensions] * (grid->lengths[axis] / longest)));
    grid->cells[axis] = problem->cells_count ? problem->cells[problem->cells_count > 1 ? axis : 0] : usual;
    if (!(grid->lengths[axis] > 0) || grid->cells[axis] < 1) return REFUSE(context, "size and cells must be positive");
    cells *= (double)grid->cells[axis];
  }
  return cells <= MOST_CELLS
             ? TREADLE_OK
             : FAIL(context, TREADLE_ERROR_MEMORY, "a grid of %.3g cells is too large for memory: the limit is %.3g",
                    cells, MOST_CELLS);
}

static treadle_status check_materials(treadle_context *context, const treadle_heat_case *problem) {
  int given = !!problem->conductivity.origin + !!problem->density.origin + !!problem->heat_capacity.origin;
  if (problem->diffusivity.origin && given)
    return REFUSE(context, "give diffusivity, or conductivity, density and heat-capacity, but not both");
  if (problem->steady || given == 0 || given == 3) return TREADLE_OK;
  const char *missing = !problem->conductivity.origin ? "conductivity"
                        : !problem->density.origin    ? "density"
                                                      : "heat-capacity";
  return REFUSE(
      context,
      "a timed run takes all of conductivity, density and heat-capacity, or diffusivity, or none: %s is missing",
      missing);
}

static treadle_status check_steady(treadle_context *context, const treadle_heat_case *problem) {
  const struct {
    bool is_given;
    const char *key;
  } timed[] = {{!isnan(problem->time), "time"},
               {problem->steps >= 0, "steps"},
               {!isnan(problem->dt), "dt"},
               {problem->method == HEAT_EXPLICIT, "method explicit"},
               {problem->is_float, "precision float"},
               {problem->snapshots.count || problem->snapshots.every > 0, "snapshots"},
               {problem->history != NULL, "history"},
               {problem->checkpoint != NULL, "checkpoint"},
               {problem->restart != NULL, "restart"}};
  for (size_t i = 0; i < sizeof timed / sizeof *timed; i++)
    if (timed[i].is_given) return REFUSE(context, "a steady run does not take %s", timed[i].key);
  return TREADLE_OK;
}

static treadle_status check_timed(treadle_context *context, const treadle_heat_case *problem) {
  bool has_time = !isnan(problem->time), has_steps = problem->steps >= 0, has_dt = !isnan(problem->dt);
  if (!has_time && !has_steps) return REFUSE(context, "say how long to run: give time, or steps and dt, or steady");
  if (has_time && has_steps && has_dt) return REFUSE(context, "give two of time, steps and dt, not all three");
  if (has_time && problem->steps == 0 && problem->time > 0) return REFUSE(context, "no time can pass in 0 steps");
  if (!has_time && !has_dt && problem->method == HEAT_IMPLICIT)
    return REFUSE(context, "implicit steps need dt, or time");
  if (problem->is_float && (problem->method == HEAT_IMPLICIT || !isnan(problem->rtol)))
    return REFUSE(context, "precision float is for explicit steps; implicit ones, which rtol asks for, are in double");
  if (!isnan(problem->rtol) && (has_steps || has_dt || problem->method == HEAT_EXPLICIT))
    return REFUSE(context, "rtol chooses implicit steps, so it does not go with steps, dt or method explicit");
  if ((problem->snapshots.count || problem->snapshots.every > 0) && !problem->output_count)
    return REFUSE(context, "snapshots need an output, whose name they follow");
  if (problem->history && !problem->probe_count) return REFUSE(context, "a history needs a probe");
  if (!problem->history && (problem->history_times.count || problem->history_times.every > 0))
    return REFUSE(context, "history-times needs a history, the file to write");
  if (problem->checkpoint_every > 0 && !problem->checkpoint)
    return REFUSE(context, "checkpoint-every needs a checkpoint");
  return TREADLE_OK;
}

static treadle_status check_probe(treadle_context *context, const case_probe *probe, const mesh *grid) {
  if (probe->coordinates != grid->dimensions)
    return REFUSE(context, "%s: the body has %d dimension%s, but the probe has %d", probe->origin, grid->dimensions,
                  grid->dimensions == 1 ? "" : "s", probe->coordinates);
  for (int axis = 0; axis < grid->dimensions; axis++)
    if (!(probe->place[axis] >= 0 && probe->place[axis] <= grid->lengths[axis] * (1 + 1e-14)))
      return REFUSE(context, "%s: %c = %.12g is outside the body, which runs from 0 to %.12g", probe->origin,
                    'x' + axis, probe->place[axis], grid->lengths[axis]);
  return TREADLE_OK;
}

treadle_status heat_check_case(treadle_context *context, const treadle_heat_case *problem, mesh *grid) {
  TRY(make_mesh(context, problem, grid));
  TRY(check_materials(context, problem));
  TRY(problem->steady ? check_steady(context, problem) : check_timed(context, problem));
  for (int i = 0; i < problem->probe_count; i++) TRY(check_probe(context, &problem->probes[i], grid));
  for (int i = 0; i < problem->output_count; i++) TRY(field_file_check(context, problem->outputs[i]));
  if (problem->history) TRY(treadle_output_check(context, problem->history));
  if (problem->checkpoint) TRY(treadle_output_check(context, problem->checkpoint));
  return TREADLE_OK;
}
