#include "heat/measure.h"

#include "base/compensated.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"

#include <stdlib.h>

enum { SHARES = 256, CELLS_A_THREAD = 1 << 16, RUN_CELLS = 256, NO_CELL = -1 };

/* Across a side of a cell, numbered as the faces are; NO_CELL at a face of the body. */
static int64_t neighbour(const body *b, const int64_t *index, int64_t cell, int side) {
  int axis = side / 2, direction = side % 2 ? 1 : -1;
  int64_t count = b->grid.cells[axis], stride = axis == 0   ? 1
                                                : axis == 1 ? b->grid.cells[0]
                                                            : b->grid.cells[0] * b->grid.cells[1];
  if (index[axis] != (side % 2 ? count - 1 : 0)) return cell + direction * stride;
  return b->faces[side].kind == FACE_PERIODIC ? cell - direction * stride * (count - 1) : NO_CELL;
}

static void locate_cell(const mesh *grid, int64_t cell, int64_t *index) {
  for (int axis = 0; axis < AXES; cell /= grid->cells[axis++]) index[axis] = cell % grid->cells[axis];
}

static void next_cell(const mesh *grid, int64_t *index) {
  for (int axis = 0; axis < AXES && ++index[axis] == grid->cells[axis]; axis++) index[axis] = 0;
}

/* Gershgorin's bound on the decay of a mode there, halved. A face can conduct at most as well as a fixed one. */
static double decay_rate(const body *b, const int64_t *index, int64_t cell, const double *closeness) {
  double own = value_in(&b->conductivity, cell), sum = 0;
  for (int side = 0; side < 2 * b->grid.dimensions; side++) {
    int64_t other = neighbour(b, index, cell, side);
    if (other == cell || (other == NO_CELL && b->faces[side].kind == FACE_INSULATED)) continue;
    sum += (other == NO_CELL ? own : harmonic_mean(own, value_in(&b->conductivity, other))) * closeness[side / 2];
  }
  return sum / value_in(&b->capacity, cell);
}

double heat_stable_step(const body *b, int threads) {
  body sample = *b;
  double closeness[AXES], fastest = 0;
  for (int axis = 0; axis < AXES; axis++) {
    closeness[axis] = 1 / (mesh_spacing(&b->grid, axis) * mesh_spacing(&b->grid, axis));
    /* In one material, three cells along an axis show every case. */
    if (!b->conductivity.cells && !b->capacity.cells)
      sample.grid.cells[axis] = least(3, b->grid.cells[axis]), sample.held = NULL;
  }
  int64_t cells = mesh_cells(&sample.grid);
#pragma omp parallel for num_threads(threads_for(threads, cells, CELLS_A_THREAD)) reduction(max : fastest)
  for (int share = 0; share < SHARES; share++) {
    int64_t index[AXES], cell = share_start(cells, share, SHARES), end = share_start(cells, share + 1, SHARES);
    for (locate_cell(&sample.grid, cell, index); cell < end; cell++, next_cell(&sample.grid, index)) {
      double rate = sample.held && sample.held[cell] ? 0 : decay_rate(&sample, index, cell, closeness);
      if (rate > fastest) fastest = rate;
    }
  }
  return 1 / fastest;
}

/* `mean` and `energy` are sums as yet. Short runs are summed plainly, which is much the faster. */
static field_summary summarise_share(const body *b, const field *temperatures, int64_t first, int64_t end) {
  compensated energy = {0}, total = {0};
  double lowest = INFINITY, highest = -INFINITY;
  for (; first < end; first += RUN_CELLS) {
    double run_energy = 0, run_total = 0;
    for (int64_t cell = first; cell < least(end, first + RUN_CELLS); cell++) {
      double temperature = field_at(temperatures, cell);
      run_energy += value_in(&b->capacity, cell) * temperature;
      run_total += temperature;
      lowest = temperature < lowest ? temperature : lowest;
      highest = temperature > highest ? temperature : highest;
    }
    compensated_add(&energy, run_energy);
    compensated_add(&total, run_total);
  }
  return (field_summary){compensated_value(energy), lowest, compensated_value(total), highest};
}

field_summary heat_summarise(const body *b, const field *temperatures, int threads) {
  field_summary shares[SHARES], whole = {0, INFINITY, 0, -INFINITY};
  int64_t cells = mesh_cells(&b->grid);
#pragma omp parallel for num_threads(threads_for(threads, cells, CELLS_A_THREAD))
  for (int share = 0; share < SHARES; share++)
    shares[share] =
        summarise_share(b, temperatures, share_start(cells, share, SHARES), share_start(cells, share + 1, SHARES));
  compensated energy = {0}, total = {0};
  for (int share = 0; share < SHARES; share++) {
    compensated_add(&energy, shares[share].energy);
    compensated_add(&total, shares[share].mean);
    whole.least = fmin(whole.least, shares[share].least);
    whole.greatest = fmax(whole.greatest, shares[share].greatest);
  }
  whole.energy = compensated_value(energy) * mesh_cell_volume(&b->grid);
  whole.mean = compensated_value(total) / (double)cells;
  return whole;
}

treadle_status face_state_make(treadle_context *context, const body *b, double time, face_state *state) {
  *state = (face_state){0};
  for (int face = 0; face < FACES; face++) {
    if (b->faces[face].kind < FACE_FIXED) continue;
    state->terms[face] = allocate(body_face_terms(b, face), sizeof(face_terms));
    if (!state->terms[face]) return OUT_OF_MEMORY(context);
    TRY(body_evaluate_face(context, b, face, &time, 1, state->terms[face]));
  }
  return TREADLE_OK;
}

void face_state_release(face_state *state) {
  for (int face = 0; face < FACES; face++) free(state->terms[face]);
}

face_flow face_state_flow(const face_state *state, const body *b, int face, int64_t cell, double temperature) {
  if (!state->terms[face]) return (face_flow){0, 0};
  int64_t index[AXES], on_face = 0;
  locate_cell(&b->grid, cell, index);
  for (int axis = AXES - 1; axis >= 0 && b->faces[face].varies_in_place; axis--)
    if (axis != face / 2) on_face = on_face * b->grid.cells[axis] + index[axis];
  double inner = 2 * value_in(&b->conductivity, cell) / mesh_spacing(&b->grid, face / 2);
  return flow_through(b->faces[face].kind, state->terms[face][on_face], inner, temperature, b->absolute_offset);
}

static bool is_held(const body *b, int64_t cell) { return b->held && b->held[cell]; }

static double flow_through_face(const face_state *state, const body *b, const field *temperatures, int face) {
  compensated sum = {0};
  for (int64_t i = 0; state->terms[face] && i < mesh_face_cells(&b->grid, face); i++) {
    int64_t cell = mesh_cell_behind(&b->grid, face, i);
    if (!is_held(b, cell))
      compensated_add(&sum, face_state_flow(state, b, face, cell, field_at(temperatures, cell)).flux);
  }
  return compensated_value(sum) * mesh_cell_volume(&b->grid) / mesh_spacing(&b->grid, face / 2);
}

static double flow_from_held(const body *b, const field *temperatures) {
  compensated sum = {0};
  for (int64_t cell = 0, index[AXES]; b->held && cell < mesh_cells(&b->grid); cell++) {
    if (!b->held[cell]) continue;
    locate_cell(&b->grid, cell, index);
    for (int side = 0; side < 2 * b->grid.dimensions; side++) {
      int64_t other = neighbour(b, index, cell, side);
      if (other == NO_CELL || b->held[other]) continue;
      double spacing = mesh_spacing(&b->grid, side / 2),
             fall = field_at(temperatures, cell) - field_at(temperatures, other);
      compensated_add(&sum, harmonic_mean(value_in(&b->conductivity, cell), value_in(&b->conductivity, other)) * fall /
                                (spacing * spacing));
    }
  }
  return compensated_value(sum) * mesh_cell_volume(&b->grid);
}

static treadle_status flow_from_source(treadle_context *context, const body *b, double time, double *flow) {
  enum { BLOCK_CELLS = 4096 };
  double values[BLOCK_CELLS], factor = 1;
  compensated sum = {0};
  bool has_source = b->moving_source || b->source.cells || b->source.uniform != 0;
  TRY(body_evaluate_pulse(context, b, &time, 1, &factor));
  for (int64_t first = 0; has_source && first < mesh_cells(&b->grid); first += BLOCK_CELLS) {
    int64_t count = least(BLOCK_CELLS, mesh_cells(&b->grid) - first);
    if (b->moving_source) TRY(mesh_evaluate(context, &b->grid, b->moving_source, time, first, count, values));
    for (int64_t i = 0; i < count; i++)
      if (!is_held(b, first + i)) compensated_add(&sum, b->moving_source ? values[i] : value_in(&b->source, first + i));
  }
  *flow = factor * compensated_value(sum) * mesh_cell_volume(&b->grid);
  return TREADLE_OK;
}

treadle_status heat_measure_flows(treadle_context *context, const body *b, const field *temperatures, double time,
                                  heat_ledger *flows) {
  face_state state;
  treadle_status status = face_state_make(context, b, time, &state);
  for (int face = 0; face < FACES && status == TREADLE_OK; face++)
    flows->faces[face] = flow_through_face(&state, b, temperatures, face);
  face_state_release(&state);
  TRY(status);
  flows->held = flow_from_held(b, temperatures);
  return flow_from_source(context, b, time, &flows->source);
}
