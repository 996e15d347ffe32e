/* What the fixed and exchanging faces add to an explicit step that took them for insulated. */
#ifndef TREADLE_BACKEND_CPU_HEAT_WALLS_H
#define TREADLE_BACKEND_CPU_HEAT_WALLS_H

#include "backend/cpu/heat_stencil.h"

/* Where the cells behind a wall lie in one array: the first, the next in its line, and the next line. */
typedef struct {
  int64_t first, along, across;
} patch_strides;

typedef struct {
  int64_t length, lines;
  patch_strides strides;
} item_patch;

/* A cell changes by `to_change` times its drive, which is gain - transfer * its value. */
typedef struct {
  double gain, transfer, to_change;
} linear_wall;

/* A vector kernel. Returns the sum of the drives. */
typedef double patch_driver(const linear_wall *wall, const stencil_step *step, const item_patch *patch);

typedef struct {
  int face;       /* the body's number for it */
  int axis;       /* the layout's */
  int64_t place;  /* of its cells, along that */
  double spacing; /* across it */
  bool is_even;   /* it is linear, and its cells are free and all alike */
  face_terms *terms;
  int64_t term_strides[AXES], step_stride; /* 0 where the terms do not vary */
} open_wall;

typedef struct {
  const body *b;
  const padded_layout *layout;
  patch_driver *drive_patch;
  double offset; /* the field's */
  open_wall walls[FACES];
  int count;
} wall_set;

/* The bytes of the terms for a trip of so many steps. */
double walls_bytes(const body *b, int steps);

/* Release them after a failure too. */
treadle_status walls_prepare(treadle_context *context, const body *b, const padded_layout *layout, double offset,
                             int most_steps, patch_driver *drive_patch, wall_set *set);
void walls_release(wall_set *set);

/* Evaluates the terms that vary in time, for each step of a trip. */
treadle_status walls_begin_trip(treadle_context *context, wall_set *set, const double *times, int steps);

/* Completes step `number` of the trip in a box. Adds to each face's watts a cubic metre, summed over its cells. */
void walls_apply(const wall_set *set, const stencil_step *step, int number, const cell_box *box, double *powers);

#endif
