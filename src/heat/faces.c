/* Adds up what is given for each face, into the three formulas of wall.h. */
#include "heat/setup.h"

#include "base/memory.h"
#include "formula/graph.h"

#include <stdlib.h>

#define STEFAN_BOLTZMANN 5.670374419e-8

typedef struct {
  const heat_setup *setup;
  const body *b;
  int face;
  graph *g;
  int gain, transfer, emission;
} face_sum;

/* At time 0. The steps check the sums at later times. */
static treadle_status require_within(const face_sum *sum, const case_wall *wall, const formula *f, const char *what,
                                     interval limits) {
  treadle_context *context = sum->setup->context;
  const mesh *grid = &sum->setup->grid;
  int64_t cells = formula_uses_place(f) ? mesh_face_cells(grid, sum->face) : 1;
  double *values = allocate(cells, sizeof *values);
  treadle_status status =
      values ? mesh_evaluate_face(context, grid, sum->face, f, &(double){0}, 1, cells, values) : OUT_OF_MEMORY(context);
  for (int64_t i = 0; status == TREADLE_OK && i < cells; i++)
    if (!isfinite(values[i]) || !contains(limits, values[i]))
      status = FAIL(context, TREADLE_ERROR_INPUT, "%s: %s, but is %.9g at %s", wall->origin, what, values[i],
                    mesh_name_place(grid, mesh_cell_behind(grid, sum->face, i), sum->face).text);
  free(values);
  return status;
}

static treadle_status import_value(face_sum *sum, const case_wall *wall, int index, const char *what, interval limits,
                                   int *result) {
  int variables[BODY_VARIABLES];
  for (int v = 0; v < BODY_VARIABLES; v++) variables[v] = graph_input(sum->g, LEAF_VARIABLE, v);
  formula *f = NULL;
  treadle_status status = heat_parse(sum->setup, wall->origin, wall->formulas[index], true, &f);
  if (status == TREADLE_OK) status = require_within(sum, wall, f, what, limits);
  if (status == TREADLE_OK) *result = graph_import(sum->g, f, variables);
  formula_destroy(f);
  return status;
}

static treadle_status import_temperature(face_sum *sum, const case_wall *wall, int index, int *result) {
  if (sum->setup->problem->unit == UNIT_UNSTATED)
    return import_value(sum, wall, index, "the temperature must be finite", REALS, result);
  return import_value(sum, wall, index, "the temperature must be finite and not below absolute zero",
                      from(-sum->b->absolute_offset), result);
}

static void add_to(graph *g, int *total, int term) { *total = graph_binary(g, OPERATION_ADD, *total, term); }

static treadle_status add_radiation(face_sum *sum, const case_wall *wall) {
  graph *g = sum->g;
  int emissivity = 0, ambient = 0;
  if (sum->setup->problem->unit == UNIT_UNSTATED)
    return FAIL(sum->setup->context, TREADLE_ERROR_ARGUMENT, "%s: radiation needs temperature-unit, C or K",
                wall->origin);
  TRY(import_value(sum, wall, 0, "the emissivity must be from 0 to 1", between(0, 1), &emissivity));
  TRY(import_temperature(sum, wall, 1, &ambient));
  int emission = graph_binary(g, OPERATION_MULTIPLY, graph_constant(g, STEFAN_BOLTZMANN), emissivity);
  add_to(g, &ambient, graph_constant(g, sum->b->absolute_offset));
  add_to(g, &sum->emission, emission);
  add_to(
      g, &sum->gain,
      graph_binary(g, OPERATION_MULTIPLY, emission, graph_binary(g, OPERATION_POWER, ambient, graph_constant(g, 4))));
  return TREADLE_OK;
}

static treadle_status add_wall(face_sum *sum, const case_wall *wall) {
  int gain = graph_constant(sum->g, 0), transfer = 0;
  if (wall->kind == WALL_RADIATION) return add_radiation(sum, wall);
  if (wall->kind == WALL_FIXED) TRY(import_temperature(sum, wall, 0, &gain));
  if (wall->kind == WALL_FLUX) TRY(import_value(sum, wall, 0, "the flux must be finite", REALS, &gain));
  if (wall->kind == WALL_CONVECTION) {
    TRY(import_value(sum, wall, 0, "the convection coefficient must be finite and not negative", from(0), &transfer));
    TRY(import_temperature(sum, wall, 1, &gain));
    gain = graph_binary(sum->g, OPERATION_MULTIPLY, transfer, gain);
    add_to(sum->g, &sum->transfer, transfer);
  }
  add_to(sum->g, &sum->gain, gain);
  return TREADLE_OK;
}

static treadle_status sum_walls(face_sum *sum, const case_walls *walls, body_face *made) {
  treadle_context *context = sum->setup->context;
  sum->gain = sum->transfer = sum->emission = graph_constant(sum->g, 0);
  for (int i = 0; i < walls->count; i++) {
    TRY(add_wall(sum, &walls->items[i]));
    made->radiates |= walls->items[i].kind == WALL_RADIATION;
  }
  const int roots[] = {sum->gain, sum->transfer, sum->emission};
  formula **parts[] = {&made->gain, &made->transfer, &made->emission};
  for (int i = 0; i < 3; i++) {
    TRY(graph_finish(context, sum->g, roots[i], parts[i]));
    made->varies_in_time |= formula_uses_variable(*parts[i], TIME_VARIABLE);
    for (int axis = 0; axis < AXES; axis++)
      made->varies_in_place |= axis != sum->face / 2 && formula_uses_variable(*parts[i], axis);
  }
  return TREADLE_OK;
}

static face_kind face_kind_of(const case_walls *walls) {
  if (!walls->count || walls->items->kind == WALL_INSULATED) return FACE_INSULATED;
  if (walls->items->kind == WALL_PERIODIC) return FACE_PERIODIC;
  return walls->items->kind == WALL_FIXED ? FACE_FIXED : FACE_EXCHANGING;
}

static treadle_status make_face(const heat_setup *setup, body *b, int face) {
  const case_walls *walls = &setup->problem->walls[face];
  if (face / 2 >= b->grid.dimensions && !walls->count) return TREADLE_OK;
  if (face / 2 >= b->grid.dimensions)
    return FAIL(setup->context, TREADLE_ERROR_ARGUMENT, "%s: the body has no %c axis", walls->items->origin,
                "xyz"[face / 2]);
  if (!walls->count) walls = &setup->problem->all_faces;
  b->faces[face].kind = face_kind_of(walls);
  if (b->faces[face].kind < FACE_FIXED) return TREADLE_OK;
  face_sum sum = {setup, b, face, .g = graph_create()};
  treadle_status status = sum.g ? sum_walls(&sum, walls, &b->faces[face]) : OUT_OF_MEMORY(setup->context);
  free(sum.g);
  return status;
}

treadle_status heat_make_faces(const heat_setup *setup, body *b) {
  for (int face = 0; face < FACES; face++) TRY(make_face(setup, b, face));
  for (int face = 0; face < FACES; face++)
    if (b->faces[face].kind == FACE_PERIODIC && b->faces[face ^ 1].kind != FACE_PERIODIC)
      return FAIL(setup->context, TREADLE_ERROR_ARGUMENT, "%s is periodic, so %s must be periodic too",
                  FACE_NAMES[face], FACE_NAMES[face ^ 1]);
  return TREADLE_OK;
}
