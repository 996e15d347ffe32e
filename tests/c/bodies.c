#include "bodies.h"

#include "base/compensated.h"
#include "base/memory.h"
#include "check.h"

#include <stdlib.h>

static void *must_allocate(int64_t count, size_t item_bytes) {
  void *memory = allocate(count, item_bytes);
  CHECK(memory);
  return memory;
}

static formula *parse(treadle_context *context, const char *text) {
  static const char *const variables[BODY_VARIABLES] = {"x", "y", "z", "t"};
  const formula_names names = {variables, BODY_VARIABLES, NULL, 0};
  formula *f = NULL;
  if (text) CHECK_OK(context, formula_parse(context, text, &names, &f));
  return f;
}

static bool uses_place(const formula *f) {
  return f && (formula_uses_variable(f, 0) || formula_uses_variable(f, 1) || formula_uses_variable(f, 2));
}

static bool uses_time(const formula *f) { return f && formula_uses_variable(f, TIME_VARIABLE); }

static double *in_each_cell(treadle_context *context, const mesh *grid, const char *text) {
  formula *f = parse(context, text);
  double *values = must_allocate(mesh_cells(grid), sizeof *values);
  CHECK_OK(context, mesh_evaluate(context, grid, f, 0, 0, mesh_cells(grid), values));
  formula_destroy(f);
  return values;
}

static cell_values make_values(treadle_context *context, const mesh *grid, const char *text, double otherwise) {
  cell_values values = {otherwise, NULL};
  formula *f = parse(context, text);
  if (uses_place(f))
    values = (cell_values){0, in_each_cell(context, grid, text)};
  else if (f)
    values.uniform = formula_scalar(f, NULL);
  formula_destroy(f);
  return values;
}

static body_face make_face(treadle_context *context, const face_recipe *recipe) {
  body_face face = {.kind = recipe->kind, .radiates = recipe->emission != NULL};
  if (face.kind == FACE_INSULATED || face.kind == FACE_PERIODIC) return face;
  face.gain = parse(context, recipe->gain ? recipe->gain : "0");
  face.transfer = parse(context, recipe->transfer ? recipe->transfer : "0");
  face.emission = parse(context, recipe->emission ? recipe->emission : "0");
  face.varies_in_place = uses_place(face.gain) || uses_place(face.transfer) || uses_place(face.emission);
  face.varies_in_time = uses_time(face.gain) || uses_time(face.transfer) || uses_time(face.emission);
  return face;
}

body make_body(treadle_context *context, const mesh *grid, const body_recipe *recipe) {
  body b = {.grid = *grid,
            .conductivity = make_values(context, grid, recipe->conductivity, 1),
            .capacity = make_values(context, grid, recipe->capacity, 1),
            .absolute_offset = 273.15,
            .source = make_values(context, grid, recipe->source, 0),
            .source_pulse = parse(context, recipe->source_pulse),
            .moving_source = parse(context, recipe->moving_source)};
  for (int face = 0; face < 2 * grid->dimensions; face++) b.faces[face] = make_face(context, &recipe->faces[face]);
  if (recipe->held) {
    double *inside = in_each_cell(context, grid, recipe->held);
    b.held = must_allocate(mesh_cells(grid), 1);
    for (int64_t cell = 0; cell < mesh_cells(grid); cell++) b.held[cell] = inside[cell] != 0;
    free(inside);
  }
  return b;
}

field make_field(treadle_context *context, const mesh *grid, const char *text, bool is_float, double offset) {
  double *temperatures = in_each_cell(context, grid, text);
  if (!is_float) return (field){*grid, false, 0, temperatures};
  float *values = must_allocate(mesh_cells(grid), sizeof *values);
  for (int64_t cell = 0; cell < mesh_cells(grid); cell++) values[cell] = (float)(temperatures[cell] - offset);
  free(temperatures);
  return (field){*grid, true, offset, values};
}

double energy_in(const body *b, const field *temperatures) {
  compensated sum = {0, 0};
  for (int64_t cell = 0; cell < mesh_cells(&b->grid); cell++)
    compensated_add(&sum, value_in(&b->capacity, cell) * field_at(temperatures, cell));
  return compensated_value(sum) * mesh_cell_volume(&b->grid);
}

double ledger_sum(const heat_ledger *ledger) {
  double sum = ledger->source + ledger->held;
  for (int face = 0; face < FACES; face++) sum += ledger->faces[face];
  return sum;
}

/* No face conducts better than the half cell behind it. */
double reference_stable_step(const body *b) {
  double reach = 0, diffusivity = 0;
  for (int axis = 0; axis < b->grid.dimensions; axis++) reach += 4 / pow(mesh_spacing(&b->grid, axis), 2);
  for (int64_t cell = 0; cell < mesh_cells(&b->grid); cell++)
    diffusivity = fmax(diffusivity, value_in(&b->conductivity, cell) / value_in(&b->capacity, cell));
  return 1 / (reach * diffusivity);
}

static bool is_held(const body *b, int64_t cell) { return b->held && b->held[cell]; }

/* These three add watts a cubic metre to `power`. */
static void add_source(treadle_context *context, const body *b, double time, double dt, double *power,
                       heat_ledger *ledger) {
  const int64_t cells = mesh_cells(&b->grid);
  double pulse = 0, sum = 0;
  CHECK_OK(context, body_evaluate_pulse(context, b, &time, 1, &pulse));
  for (int64_t cell = 0; cell < cells; cell++) power[cell] = pulse * value_in(&b->source, cell);
  if (b->moving_source) CHECK_OK(context, mesh_evaluate(context, &b->grid, b->moving_source, time, 0, cells, power));
  for (int64_t cell = 0; cell < cells; cell++) sum += is_held(b, cell) ? 0 : power[cell];
  ledger->source += sum * dt * mesh_cell_volume(&b->grid);
}

static void add_face(treadle_context *context, const body *b, int face, const double *t, double time, double dt,
                     double *power, heat_ledger *ledger) {
  const body_face *wall = &b->faces[face];
  if (wall->kind == FACE_INSULATED || wall->kind == FACE_PERIODIC) return;
  const double spacing = mesh_spacing(&b->grid, face / 2);
  face_terms *terms = must_allocate(body_face_terms(b, face), sizeof *terms);
  CHECK_OK(context, body_evaluate_face(context, b, face, &time, 1, terms));
  double sum = 0;
  for (int64_t i = 0; i < mesh_face_cells(&b->grid, face); i++) {
    const int64_t cell = mesh_cell_behind(&b->grid, face, i);
    if (is_held(b, cell)) continue;
    const double inner = 2 * value_in(&b->conductivity, cell) / spacing;
    const face_flow flow =
        flow_through(wall->kind, terms[wall->varies_in_place ? i : 0], inner, t[cell], b->absolute_offset);
    power[cell] += flow.flux / spacing;
    sum += flow.flux / spacing;
  }
  ledger->faces[face] += sum * dt * mesh_cell_volume(&b->grid);
  free(terms);
}

static void add_conduction(const body *b, int axis, const double *t, double dt, double *power, heat_ledger *ledger) {
  const int64_t *cells = b->grid.cells, strides[AXES] = {1, cells[0], cells[0] * cells[1]};
  const int64_t stride = strides[axis], span = stride * cells[axis];
  const double scale = 1 / pow(mesh_spacing(&b->grid, axis), 2);
  const bool wraps = b->faces[2 * axis].kind == FACE_PERIODIC;
  double from_held = 0;
  for (int64_t first = 0; first < mesh_cells(&b->grid); first += span)
    for (int64_t i = 0; i < (wraps ? span : span - stride); i++) {
      const int64_t cell = first + i, next = i + stride < span ? cell + stride : cell + stride - span;
      const double conductivity = harmonic_mean(value_in(&b->conductivity, cell), value_in(&b->conductivity, next));
      const double gained = conductivity * scale * (t[next] - t[cell]);
      power[cell] += gained;
      power[next] -= gained;
      from_held += (is_held(b, next) - is_held(b, cell)) * gained;
    }
  ledger->held += from_held * dt * mesh_cell_volume(&b->grid);
}

void reference_advance(treadle_context *context, const body *b, field *temperatures, const step_run *run,
                       heat_ledger *ledger) {
  CHECK(!temperatures->is_float);
  double *t = temperatures->values, *power = must_allocate(mesh_cells(&b->grid), sizeof *power);
  for (int64_t step = run->first; step < run->first + run->count; step++) {
    const double time = step_time(run, step);
    add_source(context, b, time, run->dt, power, ledger);
    for (int face = 0; face < 2 * b->grid.dimensions; face++)
      add_face(context, b, face, t, time, run->dt, power, ledger);
    for (int axis = 0; axis < least(AXES, b->grid.dimensions); axis++)
      add_conduction(b, axis, t, run->dt, power, ledger);
    for (int64_t cell = 0; cell < mesh_cells(&b->grid); cell++)
      if (!is_held(b, cell)) t[cell] += run->dt * power[cell] / value_in(&b->capacity, cell);
  }
  free(power);
}
