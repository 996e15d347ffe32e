#include "backend/cpu/heat_walls.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>

static bool is_open(const body *b, int face) {
  return b->faces[face].kind == FACE_FIXED || b->faces[face].kind == FACE_EXCHANGING;
}

static int64_t terms_for(const body *b, int face, int steps) {
  return body_face_terms(b, face) * (b->faces[face].varies_in_time ? steps : 1);
}

double walls_bytes(const body *b, int steps) {
  double terms = 0;
  for (int face = 0; face < FACES; face++) terms += is_open(b, face) ? (double)terms_for(b, face, steps) : 0;
  return terms * sizeof(face_terms);
}

static bool is_even(const body *b, int face) {
  if (b->faces[face].varies_in_place || b->faces[face].radiates || b->conductivity.cells || b->capacity.cells)
    return false;
  for (int64_t i = 0; b->held && i < mesh_face_cells(&b->grid, face); i++)
    if (b->held[mesh_cell_behind(&b->grid, face, i)]) return false;
  return true;
}

static open_wall describe_wall(const body *b, const padded_layout *layout, int face) {
  open_wall wall = {.face = face, .axis = layout->body_axes[face / 2], .spacing = mesh_spacing(&b->grid, face / 2)};
  wall.is_even = is_even(b, face);
  wall.place = face % 2 ? layout->cells[wall.axis] - 1 : 0;
  wall.step_stride = b->faces[face].varies_in_time ? body_face_terms(b, face) : 0;
  int64_t stride = b->faces[face].varies_in_place;
  for (int body_axis = 0; body_axis < AXES; body_axis++) {
    if (body_axis == face / 2) continue;
    wall.term_strides[layout->body_axes[body_axis]] = stride;
    stride *= b->grid.cells[body_axis];
  }
  return wall;
}

treadle_status walls_prepare(treadle_context *context, const body *b, const padded_layout *layout, double offset,
                             int most_steps, patch_driver *drive_patch, wall_set *set) {
  *set = (wall_set){.b = b, .layout = layout, .drive_patch = drive_patch, .offset = offset};
  for (int face = 0; face < FACES; face++) {
    if (!is_open(b, face)) continue;
    open_wall *wall = &set->walls[set->count++];
    *wall = describe_wall(b, layout, face);
    wall->terms = allocate(terms_for(b, face, most_steps), sizeof *wall->terms);
    if (!wall->terms) return OUT_OF_MEMORY(context);
    if (!wall->step_stride) TRY(body_evaluate_face(context, b, face, &(double){0}, 1, wall->terms));
  }
  return TREADLE_OK;
}

void walls_release(wall_set *set) {
  for (int i = 0; i < set->count; i++) free(set->walls[i].terms);
}

treadle_status walls_begin_trip(treadle_context *context, wall_set *set, const double *times, int steps) {
  for (open_wall *wall = set->walls; wall < set->walls + set->count; wall++)
    if (wall->step_stride) TRY(body_evaluate_face(context, set->b, wall->face, times, steps, wall->terms));
  return TREADLE_OK;
}

typedef struct {
  int64_t length, lines;
  patch_strides items, cells, terms;
} wall_patch;

PORTABLE int64_t patch_index(patch_strides strides, int64_t line, int64_t i) {
  return strides.first + line * strides.across + i * strides.along;
}

static wall_patch patch_of(const padded_layout *layout, const open_wall *wall, int number, const cell_box *box) {
  const int along = wall->axis == 0 ? 1 : 0, across = wall->axis == 2 ? 1 : 2;
  wall_patch patch = {.length = box->upper[along] - box->lower[along],
                      .lines = box->upper[across] - box->lower[across],
                      .items = {0, layout->strides[along], layout->strides[across]},
                      .cells = {0, layout->body_strides[along], layout->body_strides[across]},
                      .terms = {number * wall->step_stride, wall->term_strides[along], wall->term_strides[across]}};
  for (int axis = 0; axis < AXES; axis++) {
    const int64_t place = axis == wall->axis ? wall->place : box->lower[axis];
    patch.items.first += place * layout->strides[axis];
    patch.cells.first += place * layout->body_strides[axis];
    patch.terms.first += place * wall->term_strides[axis];
  }
  return patch;
}

/* Both return the sum of the patch's fluxes. */
PORTABLE double apply_any(bool is_float, const wall_set *set, const open_wall *wall, stencil_step step,
                          wall_patch patch) {
  const body *b = set->b;
  const face_kind kind = b->faces[wall->face].kind;
  const double to_inner = 2 / wall->spacing, to_joules = step.dt / wall->spacing;
  double sum = 0;
  for (int64_t line = 0; line < patch.lines; line++)
    for (int64_t i = 0; i < patch.length; i++) {
      const int64_t index = patch_index(patch.items, line, i), cell = patch_index(patch.cells, line, i);
      if (b->held && b->held[cell]) continue;
      const face_terms terms = wall->terms[patch_index(patch.terms, line, i)];
      const double inner = to_inner * value_in(&b->conductivity, cell);
      const double temperature = set->offset + padded_get(is_float, step.old, index);
      const double flux = flow_through(kind, terms, inner, temperature, b->absolute_offset).flux;
      const double change = flux * to_joules / value_in(&b->capacity, cell);
      padded_set(is_float, step.next, index, padded_get(is_float, step.next, index) + change);
      sum += flux;
    }
  return sum;
}

static double apply_even(const wall_set *set, const open_wall *wall, stencil_step step, wall_patch patch) {
  const body *b = set->b;
  const face_terms terms = wall->terms[patch.terms.first];
  const bool is_fixed = b->faces[wall->face].kind == FACE_FIXED;
  const double inner = 2 * b->conductivity.uniform / wall->spacing;

  /* Divided by the sum of the two conductances, an exchange's drive is in degrees too, and suits a float. */
  const double to_degrees = is_fixed ? 1 : 1 / (inner + terms.transfer), transfer = is_fixed ? 1 : terms.transfer;
  const linear_wall linear = {to_degrees * (terms.gain - transfer * set->offset), to_degrees * transfer,
                              inner * step.dt / (wall->spacing * b->capacity.uniform)};
  return inner * set->drive_patch(&linear, &step, &(item_patch){patch.length, patch.lines, patch.items});
}

static double apply_patch(const wall_set *set, const open_wall *wall, stencil_step step, wall_patch patch) {
  if (wall->is_even) return apply_even(set, wall, step, patch);
  return set->layout->is_float ? apply_any(true, set, wall, step, patch) : apply_any(false, set, wall, step, patch);
}

void walls_apply(const wall_set *set, const stencil_step *step, int number, const cell_box *box, double *powers) {
  for (const open_wall *wall = set->walls; wall < set->walls + set->count; wall++)
    if (box->lower[wall->axis] <= wall->place && wall->place < box->upper[wall->axis])
      powers[wall->face] += apply_patch(set, wall, *step, patch_of(set->layout, wall, number, box)) / wall->spacing;
}
