/* Makes the body, and refuses one that has no single steady solution. */
#include "heat/setup.h"

#include "base/memory.h"

#include <stdlib.h>

static treadle_status read_material(const heat_setup *setup, const case_value *value, cell_values *values) {
  TRY(heat_cell_values(setup, value, 1, values));
  for (int64_t cell = 0; cell < (values->cells ? mesh_cells(&setup->grid) : 1); cell++)
    if (!(value_in(values, cell) > 0))
      return FAIL(setup->context, TREADLE_ERROR_INPUT, "%s: it must be positive, but is %.9g%s%s", value->origin,
                  value_in(values, cell), values->cells ? " at " : "",
                  values->cells ? mesh_name_place(&setup->grid, cell, -1).text : "");
  return TREADLE_OK;
}

/* An array of one material should not lose the fast path. */
static void drop_if_uniform(const mesh *grid, cell_values *values) {
  if (!values->cells) return;
  for (int64_t cell = 1; cell < mesh_cells(grid); cell++)
    if (values->cells[cell] != values->cells[0]) return;
  double uniform = values->cells[0];
  free(values->cells);
  *values = (cell_values){uniform, NULL};
}

static treadle_status make_capacity(const heat_setup *setup, cell_values *capacity) {
  cell_values factor = {0};
  treadle_status status = read_material(setup, &setup->problem->density, capacity);
  if (status == TREADLE_OK) status = read_material(setup, &setup->problem->heat_capacity, &factor);
  if (factor.cells) {
    cell_values swapped = *capacity;
    *capacity = factor;
    factor = swapped;
  }
  capacity->uniform *= factor.uniform;
  for (int64_t cell = 0; status == TREADLE_OK && capacity->cells && cell < mesh_cells(&setup->grid); cell++)
    capacity->cells[cell] *= value_in(&factor, cell);
  free(factor.cells);
  return status;
}

/* Whether the face ties any temperature down. */
static treadle_status find_anchor(treadle_context *context, const body *b, int face, bool *is_anchored) {
  *is_anchored |= b->faces[face].kind == FACE_FIXED;
  if (b->faces[face].kind != FACE_EXCHANGING) return TREADLE_OK;
  face_terms *terms = allocate(body_face_terms(b, face), sizeof *terms);
  treadle_status status = terms ? body_evaluate_face(context, b, face, &(double){0}, 1, terms) : OUT_OF_MEMORY(context);
  for (int64_t i = 0; status == TREADLE_OK && i < body_face_terms(b, face); i++)
    *is_anchored |= terms[i].transfer > 0 || terms[i].emission > 0;
  free(terms);
  return status;
}

static treadle_status require_single_solution(treadle_context *context, const body *b) {
  bool is_anchored = b->held != NULL;
  for (int face = 0; face < FACES; face++) TRY(find_anchor(context, b, face, &is_anchored));
  if (is_anchored) return TREADLE_OK;
  return FAIL(context, TREADLE_ERROR_ARGUMENT,
              "the steady problem has no single solution: nothing sets the temperature's level. Give a face a fixed "
              "temperature, convection or radiation, or hold a region");
}

treadle_status heat_make_body(const heat_setup *setup, body *b) {
  const treadle_heat_case *problem = setup->problem;
  *b = (body){.grid = setup->grid, .absolute_offset = problem->unit == UNIT_CELSIUS ? 273.15 : 0};
  TRY(heat_make_faces(setup, b));
  TRY(read_material(setup, problem->diffusivity.origin ? &problem->diffusivity : &problem->conductivity,
                    &b->conductivity));
  drop_if_uniform(&b->grid, &b->conductivity);
  TRY(make_capacity(setup, &b->capacity));
  drop_if_uniform(&b->grid, &b->capacity);
  TRY(heat_make_source(setup, b));
  drop_if_uniform(&b->grid, &b->source);
  TRY(heat_make_held(setup, b));
  return problem->steady ? require_single_solution(setup->context, b) : TREADLE_OK;
}
