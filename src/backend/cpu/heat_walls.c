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

static open_wall describe_wall(const body *b, const padded_layout *layout, int face) {
  open_wall wall = {.face = face, .axis = layout->body_axes[face / 2], .spacing = mesh_spacing(&b->grid, face / 2)};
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
                             int most_steps, wall_set *set) {
  *set = (wall_set){.b = b, .layout = layout, .offset = offset};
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

/* A line of the cells behind a wall: in the layout, in the body, and among the wall's terms. */
typedef struct {
  int64_t count, index, stride, cell, cell_stride, term_stride;
  const face_terms *terms;
} wall_line;

/* Both return the sum of the line's fluxes. */
PORTABLE double apply_any(bool is_float, const wall_set *set, const open_wall *wall, const stencil_step *step,
                          wall_line line) {
  const body *b = set->b;
  const double to_inner = 2 / wall->spacing, to_joules = step->dt / wall->spacing;
  double sum = 0;
  for (int64_t i = 0; i < line.count; i++) {
    const int64_t index = line.index + i * line.stride, cell = line.cell + i * line.cell_stride;
    if (b->held && b->held[cell]) continue;
    const double inner = to_inner * value_in(&b->conductivity, cell);
    const double temperature = set->offset + padded_get(is_float, step->old, index);
    const double flux = flow_through(b->faces[wall->face].kind, line.terms[i * line.term_stride], inner, temperature,
                                     b->absolute_offset)
                            .flux;
    const double change = flux * to_joules / value_in(&b->capacity, cell);
    padded_set(is_float, step->next, index, padded_get(is_float, step->next, index) + change);
    sum += flux;
  }
  return sum;
}

/* In one material, a wall that is the same everywhere and does not radiate needs no division for each cell. */
PORTABLE double apply_even(bool is_float, const wall_set *set, const open_wall *wall, const stencil_step *step,
                           wall_line line) {
  const body *b = set->b;
  const bool is_fixed = b->faces[wall->face].kind == FACE_FIXED;
  const double inner = 2 * b->conductivity.uniform / wall->spacing, transfer = is_fixed ? 1 : line.terms->transfer;
  const double gain = line.terms->gain - transfer * set->offset, share = is_fixed ? inner : inner / (inner + transfer);
  const double to_change = share * step->dt / (wall->spacing * b->capacity.uniform);
  const uint8_t *held = b->held;
  const void *old = step->old;
  void *next = step->next;
  double sum = 0;
  for (int64_t i = 0, index = line.index; i < line.count; i++, index += line.stride) {
    if (held && held[line.cell + i * line.cell_stride]) continue;
    const double drive = gain - transfer * padded_get(is_float, old, index);
    padded_set(is_float, next, index, padded_get(is_float, next, index) + to_change * drive);
    sum += drive;
  }
  return share * sum;
}

static double apply_line(const wall_set *set, const open_wall *wall, const stencil_step *step, wall_line line) {
  const body *b = set->b;
  const body_face *face = &b->faces[wall->face];
  const bool is_float = set->layout->is_float;
  if (face->varies_in_place || face->radiates || b->conductivity.cells || b->capacity.cells)
    return is_float ? apply_any(true, set, wall, step, line) : apply_any(false, set, wall, step, line);
  return is_float ? apply_even(true, set, wall, step, line) : apply_even(false, set, wall, step, line);
}

static double apply_wall(const wall_set *set, const open_wall *wall, const stencil_step *step, int number,
                         const cell_box *box) {
  const padded_layout *layout = set->layout;
  const int along = wall->axis == 0 ? 1 : 0, across = wall->axis == 2 ? 1 : 2;
  wall_line line = {.count = box->upper[along] - box->lower[along],
                    .stride = layout->strides[along],
                    .cell_stride = layout->body_strides[along],
                    .term_stride = wall->term_strides[along]};
  const int64_t index = wall->place * layout->strides[wall->axis] + box->lower[along] * line.stride;
  const int64_t cell = wall->place * layout->body_strides[wall->axis] + box->lower[along] * line.cell_stride;
  const int64_t term = number * wall->step_stride + box->lower[along] * line.term_stride;
  double sum = 0;
  for (int64_t place = box->lower[across]; place < box->upper[across]; place++) {
    line.index = index + place * layout->strides[across];
    line.cell = cell + place * layout->body_strides[across];
    line.terms = wall->terms + term + place * wall->term_strides[across];
    sum += apply_line(set, wall, step, line);
  }
  return sum / wall->spacing;
}

void walls_apply(const wall_set *set, const stencil_step *step, int number, const cell_box *box, double *powers) {
  for (const open_wall *wall = set->walls; wall < set->walls + set->count; wall++)
    if (box->lower[wall->axis] <= wall->place && wall->place < box->upper[wall->axis])
      powers[wall->face] += apply_wall(set, wall, step, number, box);
}
