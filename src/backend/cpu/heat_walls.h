/* What the fixed and exchanging faces add to an explicit step that took them for insulated. It is worked out in double.
 */
#ifndef TREADLE_BACKEND_CPU_HEAT_WALLS_H
#define TREADLE_BACKEND_CPU_HEAT_WALLS_H

#include "backend/cpu/heat_stencil.h"

typedef struct {
  int face;       /* the body's number for it */
  int axis;       /* the layout's */
  int64_t place;  /* of its cells, along that */
  double spacing; /* across it */
  face_terms *terms;
  int64_t term_strides[AXES], step_stride; /* 0 where the terms do not vary */
} open_wall;

typedef struct {
  const body *b;
  const padded_layout *layout;
  double offset; /* the field's */
  open_wall walls[FACES];
  int count;
} wall_set;

/* The bytes of the terms for a trip of so many steps. */
double walls_bytes(const body *b, int steps);

/* Release them after a failure too. */
treadle_status walls_prepare(treadle_context *context, const body *b, const padded_layout *layout, double offset,
                             int most_steps, wall_set *set);
void walls_release(wall_set *set);

/* Evaluates the terms that vary in time, for each step of a trip. */
treadle_status walls_begin_trip(treadle_context *context, wall_set *set, const double *times, int steps);

/* Completes step `number` of the trip in a box. Adds to each face's watts a cubic metre, summed over its cells. */
void walls_apply(const wall_set *set, const stencil_step *step, int number, const cell_box *box, double *powers);

#endif
