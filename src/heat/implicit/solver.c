/* A solver's memory, and what passes between it and the host. */
#include "heat/implicit/solver.h"

#include "base/memory.h"

#include <stdlib.h>

/* Arrays start on a boundary that suits both back ends. The stagger keeps arrays whose lengths are powers of two out of
 * each other's sets in a CPU's cache. */
enum { ARRAY_ALIGNMENT = 256, ARRAY_STAGGER = ARRAY_ALIGNMENT };

/* Beyond this many cells, one copy of the field is quicker than a copy for each. */
enum { MOST_SINGLE_FETCHES = 64 };

/* Hands out parts of one block, or without a block only measures them. */
typedef struct {
  implicit_solver *solver;
  char *block;
  int64_t used;
  bool shares_host_memory;
  treadle_status status;
} carver;

static void *carve(carver *c, int64_t count, size_t item_bytes) {
  char *part = c->block ? c->block + c->used : NULL;
  c->used += round_up(count * (int64_t)item_bytes, ARRAY_ALIGNMENT) + ARRAY_STAGGER;
  return part;
}

/* The host's array where the back end can use that, and otherwise a copy. */
static void *mirror(carver *c, void *host, int64_t count, size_t item_bytes) {
  if (!host || c->shares_host_memory) return host;
  void *part = carve(c, count, item_bytes);
  backend *device = c->solver->device;
  if (part && c->status == TREADLE_OK)
    c->status = device->table->upload(device, part, host, (size_t)count * item_bytes);
  return part;
}

static balance_values mirror_values(carver *c, const cell_values *values) {
  return (balance_values){values->uniform,
                          mirror(c, values->cells, mesh_cells(&c->solver->body->grid), sizeof(double))};
}

static bool has_terms(const body_face *face) { return face->kind == FACE_FIXED || face->kind == FACE_EXCHANGING; }

static void lay_out_level(carver *c, network *n, int dimensions, bool is_first) {
  int64_t nodes = network_nodes(n);
  for (int axis = 0; axis < dimensions; axis++) {
    n->link[axis] = carve(c, nodes, sizeof(double));
    n->wall[axis] = carve(c, nodes, sizeof(float));
  }
  n->ground = carve(c, nodes, sizeof(double));
  n->load = carve(c, nodes, sizeof(double));
  n->value = carve(c, nodes, sizeof(double));
  if (n->relaxes) n->inverse = carve(c, nodes, sizeof(double));
  if (!is_first) n->own = carve(c, nodes, sizeof(double)), n->next = carve(c, nodes, sizeof(double));
}

static void lay_out_balance(carver *c, heat_balance *balance, void *temperatures) {
  const body *b = c->solver->body;
  int64_t cells = mesh_cells(&b->grid);
  for (int axis = 0; axis < AXES; axis++) balance->per_metre[axis] = 1 / mesh_spacing(&b->grid, axis);
  balance->absolute_offset = c->solver->radiates ? b->absolute_offset : 0;
  balance->temperature = mirror(c, temperatures, cells, sizeof(double));
  balance->held = mirror(c, b->held, cells, sizeof(uint8_t));
  balance->conductivity = mirror_values(c, &b->conductivity);
  balance->source = mirror_values(c, &b->source);
  if (b->moving_source) balance->source.cells = c->solver->moving_source = carve(c, cells, sizeof(double));
  for (int face = 0; face < FACES; face++) {
    balance_face *side = &balance->faces[face];
    side->kind = b->faces[face].kind;
    side->varies_in_place = has_terms(&b->faces[face]) && b->faces[face].varies_in_place;
    if (side->varies_in_place) side->cells = carve(c, body_face_terms(b, face), sizeof(face_terms));
  }
  if (c->solver->is_steady) return;
  balance->capacity = mirror_values(c, &b->capacity);
  balance->start = carve(c, cells, sizeof(double));
  balance->known = carve(c, cells, sizeof(double));
  balance->estimate = carve(c, cells, sizeof(double));
}

static void note_even_links(const body *b, const heat_balance *balance, network *first) {
  first->is_even = !b->conductivity.cells;
  for (int axis = 0; axis < AXES && first->is_even; axis++) {
    first->even_link[axis] = balance_link(balance, first, axis, false, b->conductivity.uniform);
    first->last_link[axis] = balance_link(balance, first, axis, true, b->conductivity.uniform);
  }
}

static void lay_out(carver *c, void *temperatures) {
  implicit_solver *solver = c->solver;
  multigrid_job *job = &solver->job;
  job->dimensions = solver->body->grid.dimensions;
  solver->level_count = levels_plan(solver->body, solver->levels);
  for (int l = 0; l < solver->level_count; l++) lay_out_level(c, &solver->levels[l], job->dimensions, l == 0);
  lay_out_balance(c, &job->balance, temperatures);
  note_even_links(solver->body, &job->balance, &solver->levels[0]);
  job->levels = solver->levels;
  job->stored_levels = mirror(c, solver->levels, solver->level_count, sizeof(network));
  job->totals = carve(c, TOTALS_SLOTS, sizeof(pass_totals));
  job->parts = carve(c, MOST_PASS_PARTS, sizeof(pass_totals));
  job->direction = carve(c, mesh_cells(&solver->body->grid), sizeof(double));
}

double implicit_bytes_needed(const body *b, bool is_steady) {
  /* No machine holds this many cells, and their bytes could overflow an integer. */
  static const double ABSURD_CELLS = 1e15, BYTES_A_CELL = 200;
  double cells = (double)b->grid.cells[0] * (double)b->grid.cells[1] * (double)b->grid.cells[2];
  if (cells > ABSURD_CELLS) return cells * BYTES_A_CELL;
  implicit_solver solver = {.body = b, .is_steady = is_steady};
  carver measure = {.solver = &solver, .shares_host_memory = true};
  lay_out(&measure, NULL);
  return (double)measure.used;
}

static void survey_body(implicit_solver *solver) {
  const body *b = solver->body;
  for (int face = 0; face < FACES; face++) {
    const body_face *side = &b->faces[face];
    if (side->kind != FACE_EXCHANGING) continue;
    solver->radiates |= side->radiates;
    solver->walls_change |= side->radiates || (side->transfer && formula_uses_variable(side->transfer, TIME_VARIABLE));
  }
  if (solver->is_steady) return;
  int64_t cells = b->conductivity.cells || b->capacity.cells ? mesh_cells(&b->grid) : 1;
  for (int64_t i = 0; i < cells; i++) {
    double diffusivity = value_in(&b->conductivity, i) / value_in(&b->capacity, i);
    if (diffusivity > solver->greatest_diffusivity) solver->greatest_diffusivity = diffusivity;
  }
}

static treadle_status take_memory(implicit_solver *solver) {
  const body *b = solver->body;
  int64_t staged = b->moving_source ? mesh_cells(&b->grid) * (int64_t)sizeof(double) : 1;
  for (int face = 0; face < FACES; face++)
    staged = greatest(staged, body_face_terms(b, face) * (int64_t)sizeof(face_terms));
  solver->staging = allocate(staged, 1);
  if (!solver->staging) return OUT_OF_MEMORY(solver->context);

  carver measure = {.solver = solver, .shares_host_memory = solver->table->shares_host_memory}, place = measure;
  lay_out(&measure, solver->temperatures->values);
  TRY(solver->device->table->allocate(solver->device, (size_t)measure.used, &solver->memory));
  place.block = solver->memory;
  lay_out(&place, solver->temperatures->values);
  return place.status;
}

treadle_status implicit_open(treadle_context *context, const body *b, field *temperatures, bool is_steady, bool on_gpu,
                             implicit_solver **opened) {
  *opened = NULL;
  if (temperatures->is_float) return FAIL(context, TREADLE_ERROR_ARGUMENT, "implicit methods work in double");
  implicit_solver *solver = *opened = allocate_zeroed(1, sizeof *solver);
  if (!solver) return OUT_OF_MEMORY(context);
  solver->context = context, solver->body = b, solver->temperatures = temperatures, solver->is_steady = is_steady;
  solver->matrix_inertia = solver->forcing_time = NAN;
  if (on_gpu) {
    TRY(gpu_open_multigrid(context, &solver->device, &solver->table));
  } else {
    cpu_open(context, &solver->cpu);
    solver->device = &solver->cpu.base, solver->table = &cpu_multigrid;
  }
  survey_body(solver);
  TRY(forcing_watch_open(context, b, &solver->watch));
  TRY(take_memory(solver));
  return solver_pass(solver, PASS_JOIN, NULL);
}

void implicit_close(implicit_solver *solver) {
  if (!solver) return;
  if (solver->memory) solver->device->table->release(solver->device, solver->memory);
  forcing_watch_close(&solver->watch);
  free(solver->staging);
  free(solver);
}

treadle_status implicit_fetch(implicit_solver *solver, const int64_t *cells, int64_t count) {
  if (solver->table->shares_host_memory) return TREADLE_OK;
  backend *device = solver->device;
  double *host = solver->temperatures->values, *stored = solver->job.balance.temperature;
  if (!cells || count > MOST_SINGLE_FETCHES)
    return device->table->download(device, host, stored, (size_t)mesh_cells(&solver->body->grid) * sizeof *host);
  for (int64_t i = 0; i < count; i++)
    TRY(device->table->download(device, host + cells[i], stored + cells[i], sizeof *host));
  return TREADLE_OK;
}

treadle_status solver_pass(implicit_solver *solver, pass_kind kind, pass_totals *totals) {
  multigrid_pass pass = {.kind = kind, .slot = TOTALS_RESULT};
  TRY(solver->table->run(solver->device, &solver->job, &pass, 1));
  if (!totals) return TREADLE_OK;
  return solver->device->table->download(solver->device, totals, &solver->job.totals[TOTALS_RESULT], sizeof *totals);
}

treadle_status solver_fill(implicit_solver *solver, double *target, double value) {
  solver->job.target = target, solver->job.factor = value;
  return solver_pass(solver, PASS_FILL, NULL);
}

treadle_status solver_blend(implicit_solver *solver, double *target, const double *origin, double factor,
                            pass_totals *totals) {
  solver->job.target = target, solver->job.origin = origin, solver->job.factor = factor;
  return solver_pass(solver, PASS_BLEND, totals);
}

static treadle_status move_source(implicit_solver *solver, double time) {
  const body *b = solver->body;
  int64_t cells = mesh_cells(&b->grid);
  double *values = solver->staging;
  TRY(mesh_evaluate(solver->context, &b->grid, b->moving_source, time, 0, cells, values));
  for (int64_t i = 0; i < cells; i++)
    if (!isfinite(values[i]))
      return FAIL(solver->context, TREADLE_ERROR_INPUT, "the source is not a finite number at t = %g", time);
  return solver->device->table->upload(solver->device, solver->moving_source, values, (size_t)cells * sizeof *values);
}

static treadle_status set_face(implicit_solver *solver, int face, double time) {
  balance_face *side = &solver->job.balance.faces[face];
  face_terms *values = side->varies_in_place ? solver->staging : &side->uniform;
  TRY(body_evaluate_face(solver->context, solver->body, face, &time, 1, values));
  if (!side->varies_in_place) return TREADLE_OK;
  size_t bytes = (size_t)body_face_terms(solver->body, face) * sizeof *values;
  return solver->device->table->upload(solver->device, side->cells, values, bytes);
}

treadle_status solver_set_time(implicit_solver *solver, double time) {
  const body *b = solver->body;
  if (time == solver->forcing_time) return TREADLE_OK;
  bool is_first = isnan(solver->forcing_time);
  solver->forcing_time = NAN;
  for (int face = 0; face < FACES; face++)
    if (has_terms(&b->faces[face]) && (is_first || b->faces[face].varies_in_time)) TRY(set_face(solver, face, time));
  TRY(body_evaluate_pulse(solver->context, b, &time, 1, &solver->job.balance.pulse));
  if (b->moving_source) TRY(move_source(solver, time));
  solver->forcing_time = time;
  return TREADLE_OK;
}
