/* A probe interpolates between its cell's centre and that cell's nearest sides, edges and corner. A side between cells
 * has their mean, weighted by conductivity, which keeps the kink between two materials; a side on a face has the
 * surface's temperature. In one material, away from the faces, this is plain multilinear interpolation. */
#include "heat/measure.h"

enum { NO_FACE = -1 };

/* Along one axis. */
typedef struct {
  int64_t own, other; /* the cell, and the one across its nearer side: itself at a face */
  int face;           /* that this side lies on */
  double share;       /* of the way from the centre to the side */
} bracket;

static bracket bracket_of(const body *b, int axis, double place) {
  int64_t count = b->grid.cells[axis];
  if (axis >= b->grid.dimensions) return (bracket){0, 0, NO_FACE, 0};
  double position = place / mesh_spacing(&b->grid, axis);
  int64_t own = least((int64_t)position, count - 1);
  double from_centre = position - (double)own - 0.5;
  bracket found = {own, own + (from_centre > 0 ? 1 : -1), NO_FACE, fmin(1, 2 * fabs(from_centre))};
  if (found.other >= 0 && found.other < count) return found;
  int face = 2 * axis + (from_centre > 0);
  if (b->faces[face].kind == FACE_PERIODIC) return (bracket){own, (found.other + count) % count, NO_FACE, found.share};
  return (bracket){own, own, face, found.share};
}

/* `across` has a bit for each axis along which the other cell is taken. */
static int64_t cell_at(const body *b, const bracket *brackets, int across) {
  int64_t cell = 0;
  for (int axis = AXES - 1; axis >= 0; axis--)
    cell = cell * b->grid.cells[axis] + (across >> axis & 1 ? brackets[axis].other : brackets[axis].own);
  return cell;
}

void heat_probe_cells(const body *b, const double *place, int64_t *cells) {
  bracket brackets[AXES];
  for (int axis = 0; axis < AXES; axis++) brackets[axis] = bracket_of(b, axis, place[axis]);
  for (int across = 0; across < PROBE_CELLS; across++) cells[across] = cell_at(b, brackets, across);
}

/* Carries a cell's temperature to the faces among `sides`, one after another. Fixed ones come last, and so prevail. */
static double at_surfaces(const body *b, const face_state *faces, const bracket *brackets, int sides, int64_t cell,
                          double temperature) {
  double fixed_sum = 0, fixed_count = 0;
  if (b->held && b->held[cell]) return temperature;
  for (int axis = 0; axis < AXES; axis++) {
    int face = brackets[axis].face;
    if (!(sides >> axis & 1) || face == NO_FACE) continue;
    bool is_fixed = b->faces[face].kind == FACE_FIXED;
    double inner = 2 * value_in(&b->conductivity, cell) / mesh_spacing(&b->grid, axis);
    double rise = face_state_flow(faces, b, face, cell, is_fixed ? 0 : temperature).flux / inner;
    *(is_fixed ? &fixed_sum : &temperature) += rise;
    fixed_count += is_fixed;
  }
  return fixed_count > 0 ? fixed_sum / fixed_count : temperature;
}

/* `sides` has a bit for each axis along which the point is on the side, not at the centre. */
static double node_temperature(const body *b, const face_state *faces, const field *temperatures,
                               const bracket *brackets, int sides) {
  double weights = 0, mean = 0;
  for (int across = 0; across < PROBE_CELLS; across++) {
    if (across & ~sides) continue;
    int64_t cell = cell_at(b, brackets, across);
    double weight = value_in(&b->conductivity, cell);
    weights += weight;
    mean += weight / weights * (at_surfaces(b, faces, brackets, sides, cell, field_at(temperatures, cell)) - mean);
  }
  return mean;
}

double heat_probe(const body *b, const face_state *faces, const field *temperatures, const double *place) {
  bracket brackets[AXES];
  for (int axis = 0; axis < AXES; axis++) brackets[axis] = bracket_of(b, axis, place[axis]);
  double sum = 0;
  for (int sides = 0; sides < 1 << b->grid.dimensions; sides++) {
    double weight = 1;
    for (int axis = 0; axis < AXES; axis++)
      weight *= sides >> axis & 1 ? brackets[axis].share : 1 - brackets[axis].share;
    if (weight > 0) sum += weight * node_temperature(b, faces, temperatures, brackets, sides);
  }
  return sum;
}
