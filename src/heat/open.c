/* Opens a run, afresh or from a checkpoint. */
#include "heat/run.h"

#include "base/clock.h"
#include "formula/emit.h"
#include "heat/measure.h"

#include <stdlib.h>
#include <string.h>

static void digest_values(digester *running, const cell_values *values, int64_t cells) {
  digest_add(running, values->cells ? values->cells : &values->uniform,
             (size_t)(values->cells ? cells : 1) * sizeof(double));
}

static void digest_formula(digester *running, const formula *f) {
  digest_add_text(running, f ? "formula" : "none");
  if (f) formula_add_to_digest(f, running);
}

static digest digest_body(const treadle_heat_case *problem, const body *b) {
  digester running = digest_start();
  int64_t cells = mesh_cells(&b->grid);
  digest_add(&running, b->grid.cells, sizeof b->grid.cells);
  digest_add(&running, b->grid.lengths, sizeof b->grid.lengths);
  digest_add(&running, &b->absolute_offset, sizeof b->absolute_offset);
  digest_values(&running, &b->conductivity, cells);
  digest_values(&running, &b->capacity, cells);
  digest_values(&running, &b->source, cells);
  digest_formula(&running, b->source_pulse);
  digest_formula(&running, b->moving_source);
  for (const body_face *face = b->faces; face < b->faces + FACES; face++) {
    digest_add(&running, &(uint8_t){face->kind}, 1);
    digest_formula(&running, face->gain);
    digest_formula(&running, face->transfer);
    digest_formula(&running, face->emission);
  }
  for (int i = 0; i < problem->hold_count; i++) {
    digest_add_text(&running, problem->holds[i].region);
    digest_add_text(&running, problem->holds[i].temperature);
  }
  return digest_finish(&running);
}

/* A case that leaves the method or the step open goes on with the checkpoint's, and so to the same bits. */
static treadle_status plan_restart(heat_run *run) {
  treadle_heat_case problem = *run->setup.problem;
  heat_progress *progress = &run->progress;
  bool is_open = problem.steps < 0 && isnan(problem.dt) && isnan(problem.rtol);
  if (problem.method == HEAT_AUTO && is_open) problem.method = progress->is_implicit ? HEAT_IMPLICIT : HEAT_EXPLICIT;
  if (is_open && problem.method == HEAT_EXPLICIT && !progress->is_implicit && progress->dt > 0)
    problem.dt = progress->dt;
  TRY(heat_make_plan(&(heat_setup){.context = run->setup.context, .problem = &problem}, &run->b, &run->plan));
  bool is_implicit = run->plan.method == PLAN_IMPLICIT;
  if (is_implicit != progress->is_implicit || (run->plan.dt > 0 && run->plan.dt != progress->dt)) {
    progress->origin = progress->time;
    progress->steps_from_origin = 0;
    progress->dt = run->plan.dt;
  }
  if (isnan(problem.time))
    run->plan.end =
        progress->origin + (double)(problem.steps - progress->steps + progress->steps_from_origin) * run->plan.dt;
  if (run->plan.end >= progress->time) return TREADLE_OK;
  return FAIL(run->setup.context, TREADLE_ERROR_ARGUMENT,
              "%s is already at %.9g s, after %lld steps: time and steps count from 0", problem.restart, progress->time,
              (long long)progress->steps);
}

static treadle_status restart(heat_run *run) {
  treadle_context *context = run->setup.context;
  const treadle_heat_case *problem = run->setup.problem;
  const mesh *grid = &run->temperatures.grid;
  TRY(checkpoint_read(context, problem->restart, &run->progress, &run->temperatures));
  bool is_same_mesh = grid->dimensions == run->b.grid.dimensions;
  for (int axis = 0; axis < AXES; axis++)
    is_same_mesh &= grid->cells[axis] == run->b.grid.cells[axis] && grid->lengths[axis] == run->b.grid.lengths[axis];
  if (!is_same_mesh)
    return FAIL(context, TREADLE_ERROR_INPUT, "%s is of another case: its size or cells differ", problem->restart);
  if (run->temperatures.is_float != problem->is_float)
    return FAIL(context, TREADLE_ERROR_INPUT, "%s is in %s: give that precision", problem->restart,
                problem->is_float ? "double" : "float");
  digest expected = digest_body(problem, &run->b);
  if (memcmp(&expected, &run->progress.body_digest, sizeof expected) != 0)
    notify(context, TREADLE_WARNING,
           "%s seems to be of another case: its materials, faces, source or held regions differ", problem->restart);
  return plan_restart(run);
}

static treadle_status begin(heat_run *run) {
  TRY(heat_make_plan(&run->setup, &run->b, &run->plan));
  TRY(heat_make_initial(&run->setup, &run->temperatures));
  run->progress.dt = run->plan.dt;
  run->progress.initial_energy = heat_summarise(&run->b, &run->temperatures, run->setup.context->threads).energy;
  return TREADLE_OK;
}

void heat_run_close_device(heat_run *run) {
  if (run->explicit_steps) run->stepping->close(run->explicit_steps);
  if (run->solver) implicit_close(run->solver);
  run->explicit_steps = NULL;
  run->solver = NULL;
}

static treadle_status open_device(heat_run *run, bool on_gpu) {
  treadle_context *context = run->setup.context;
  bool is_explicit = run->plan.method == PLAN_EXPLICIT, is_steady = run->plan.method == PLAN_STEADY;
  run->on_gpu = on_gpu;
  run->stepping = &cpu_stepping;
  if (!on_gpu)
    TRY(heat_require_memory(context, &run->b.grid,
                            is_explicit ? cpu_stepping.bytes_needed(&run->b, run->temperatures.is_float)
                                        : implicit_bytes_needed(&run->b, is_steady)));
  if (!is_explicit) return implicit_open(context, &run->b, &run->temperatures, is_steady, on_gpu, &run->solver);
  if (on_gpu) TRY(gpu_open_stepping(context, &run->stepping));
  return run->stepping->open(context, &run->b, &run->temperatures, 0, &run->explicit_steps);
}

treadle_status heat_run_open(heat_run *run) {
  treadle_context *context = run->setup.context;
  const treadle_heat_case *problem = run->setup.problem;
  const mesh *grid = &run->setup.grid;
  int fields = context->device == DEVICE_CPU ? 2 : 1; /* the least that any method takes */
  TRY(heat_require_memory(context, grid,
                          (double)mesh_cells(grid) * fields * (problem->is_float ? sizeof(float) : sizeof(double))));
  TRY(report_progress(context, "prepare", -1));
  heat_warm_up(context, problem, grid);
  TRY(heat_make_body(&run->setup, &run->b));
  TRY(problem->restart ? restart(run) : begin(run));
  run->progress.is_implicit = run->plan.method != PLAN_EXPLICIT;
  run->outcome.iterations = run->progress.iterations;
  run->saved_at = clock_seconds();

  treadle_status status = open_device(run, run->plan.wants_gpu);
  bool is_gpu_fault = run->on_gpu && (status == TREADLE_ERROR_DEVICE || status == TREADLE_ERROR_DEVICE_MEMORY);
  if (!is_gpu_fault || context->device != DEVICE_AUTO) return status;
  notify(context, TREADLE_NOTE, "%s; using the CPU", context->message);
  heat_run_close_device(run);
  return open_device(run, false);
}

treadle_status heat_run_save(heat_run *run, const char *path) {
  TRY(heat_run_fetch(run, NULL, 0));
  if (!isfinite(heat_summarise(&run->b, &run->temperatures, run->setup.context->threads).energy)) {
    notify(run->setup.context, TREADLE_WARNING, "%s is left as it was, since the temperatures are not finite", path);
    run->saved_at = clock_seconds();
    return TREADLE_OK;
  }
  run->progress.body_digest = digest_body(run->setup.problem, &run->b);
  run->progress.iterations = run->outcome.iterations;
  TRY(checkpoint_write(run->setup.context, path, &run->progress, &run->temperatures));
  run->saved_at = clock_seconds();
  return TREADLE_OK;
}

void heat_run_release(heat_run *run) {
  heat_run_close_device(run);
  body_release(&run->b);
  free(run->temperatures.values);
  run->temperatures.values = NULL;
}
