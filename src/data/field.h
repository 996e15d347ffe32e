/* A box of equal cells, and temperatures at their centres. */
#ifndef TREADLE_DATA_FIELD_H
#define TREADLE_DATA_FIELD_H

#include "base/integers.h"

#include <stdbool.h>
#include <stddef.h>

enum { AXES = 3, FACES = 2 * AXES }; /* face 2 * axis is the lower end of an axis, and the next is its upper end */

/* The box starts at the origin, and cell (i, j, k) is number i + cells[0] * (j + cells[1] * k). An axis that the body
 * lacks has one cell, one metre long. */
typedef struct {
  int dimensions;
  int64_t cells[AXES];
  double lengths[AXES];
} mesh;

PORTABLE int64_t mesh_cells(const mesh *m) { return m->cells[0] * m->cells[1] * m->cells[2]; }
PORTABLE double mesh_spacing(const mesh *m, int axis) { return m->lengths[axis] / (double)m->cells[axis]; }
PORTABLE double mesh_cell_volume(const mesh *m) { return mesh_spacing(m, 0) * mesh_spacing(m, 1) * mesh_spacing(m, 2); }

/* Those on a face are numbered as the body's are, with the face's own axis left out. */
PORTABLE int64_t mesh_face_cells(const mesh *m, int face) { return mesh_cells(m) / m->cells[face / 2]; }

PORTABLE int64_t mesh_cell_behind(const mesh *m, int face, int64_t face_cell) {
  int axis = face / 2;
  int64_t stride = axis == 0 ? 1 : axis == 1 ? m->cells[0] : m->cells[0] * m->cells[1];
  return face_cell % stride + stride * (face % 2 * (m->cells[axis] - 1) + m->cells[axis] * (face_cell / stride));
}

/* A cell's temperature is `offset` plus its value. Floats are kept near 0, where small changes are not rounded away;
 * doubles have no offset. */
typedef struct {
  mesh grid;
  bool is_float;
  double offset;
  void *values;
} field;

static inline size_t field_item_bytes(const field *f) { return f->is_float ? sizeof(float) : sizeof(double); }

static inline double field_at(const field *f, int64_t cell) {
  return f->is_float ? f->offset + ((const float *)f->values)[cell] : ((const double *)f->values)[cell];
}

/* The joules that have entered the body: through each face, from its source, and from its held cells. */
typedef struct {
  double faces[FACES], source, held;
} heat_ledger;

#endif
