/* A heat problem in finite volumes, in host memory: what every method and back end starts from. For each free cell,
 *
 *   capacity dT/dt = source + the sum over its faces of (flux into it) / spacing
 *
 * where the flux from a neighbour is harmonic_mean(k, k') (T' - T) / spacing, and that from outside is wall.h's.
 * A held cell keeps its temperature. Its neighbours see it as any other cell, and what it gives them is the held cells'
 * heat; its own source and its own faces count for nothing. */
#ifndef TREADLE_BACKEND_BODY_H
#define TREADLE_BACKEND_BODY_H

#include "backend/wall.h"
#include "data/field.h"
#include "formula/formula.h"

typedef struct {
  double uniform;
  double *cells; /* NULL if all are `uniform` */
} cell_values;

static inline double value_in(const cell_values *values, int64_t cell) {
  return values->cells ? values->cells[cell] : values->uniform;
}

/* Formulas have the variables x, y, z and t, in this order, and no parameters. */
enum { TIME_VARIABLE = AXES, BODY_VARIABLES };

typedef struct {
  face_kind kind; /* insulated along an axis that the body lacks */
  formula *gain, *transfer, *emission;
  bool varies_in_place, varies_in_time, radiates;
} body_face;

typedef struct {
  mesh grid;
  cell_values conductivity, capacity; /* the second is density x heat capacity */
  uint8_t *held;                      /* 1 for a held cell, else 0; NULL if there is none */
  body_face faces[FACES];
  double absolute_offset; /* 273.15 in Celsius, and 0 in kelvins */

  /* Watts a cubic metre: `source` times `source_pulse`, a formula of t alone, if there is one. A source that cannot be
   * written so is `moving_source` instead, and `source` is then 0. */
  cell_values source;
  formula *source_pulse, *moving_source;
} body;

/* Safe on one that is zeroed or half built. */
void body_release(body *b);

/* The terms that a face has at any one time: one for each of its cells, or one for all. */
static inline int64_t body_face_terms(const body *b, int face) {
  return b->faces[face].varies_in_place ? mesh_face_cells(&b->grid, face) : 1;
}

/* Fills terms[time * body_face_terms() + cell] for a fixed or exchanging face. A value that is not finite, or a
 * negative transfer or emission, fails with its place and time. */
treadle_status body_evaluate_face(treadle_context *context, const body *b, int face, const double *times, int64_t count,
                                  face_terms *terms);

/* The factor of `source` at each time; 1 without a pulse. Fails likewise. */
treadle_status body_evaluate_pulse(treadle_context *context, const body *b, const double *times, int64_t count,
                                   double *factors);

/* A formula's value at the centres of `count` cells from `first`, on the context's threads. It does not check them. */
treadle_status mesh_evaluate(treadle_context *context, const mesh *grid, const formula *f, double time, int64_t first,
                             int64_t count, double *values);

/* Likewise at the first `cells` of a face, for each of `count` times: values[time * cells + cell]. */
treadle_status mesh_evaluate_face(treadle_context *context, const mesh *grid, int face, const formula *f,
                                  const double *times, int64_t count, int64_t cells, double *values);

/* For messages: "x = 0.5, y = 2" for the centre of a cell, or for its side on `face` unless that is negative. */
typedef struct {
  char text[96];
} place_name;
place_name mesh_name_place(const mesh *grid, int64_t cell, int face);

extern const char *const FACE_NAMES[FACES];

#endif
