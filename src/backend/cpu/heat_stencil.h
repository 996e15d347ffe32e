/* A body's conduction and source, as the vector kernel reads them. With every face insulated or periodic, a step is
 *
 *   T += dt * weight * (pulse * source + the sum over the neighbours of conductance * (T' - T))
 *
 * Conductances and sources are multiples of `unit`, so they suit a float whatever the body's scale. */
#ifndef TREADLE_BACKEND_CPU_HEAT_STENCIL_H
#define TREADLE_BACKEND_CPU_HEAT_STENCIL_H

#include "backend/cpu/heat_layout.h"

/* `cells.items` is NULL if all are `uniform`. */
typedef struct {
  double uniform;
  padded_array cells;
} stencil_values;

enum { HELD_WORD_BITS = 64 };

typedef struct {
  padded_layout layout;
  double unit; /* the first cell's conductivity / the spacing along a row, squared */

  /* These are all uniform or none is. A conductance is to the next cell along its axis; from the last, to the first. */
  stencil_values conductances[AXES], weight;

  bool has_source;
  stencil_values source;
  double source_watts; /* in all the free cells, before the pulse */
  double *evaluated;   /* a block of a moving source */

  uint64_t *held; /* a bit for each item; NULL if there is none */
} heat_stencil;

typedef struct {
  void *old, *next; /* only ghost cells are written in the first */
  double dt, pulse;
} stencil_step;

/* Numbers 0 and 1 of padded_allocate() are left for the temperatures. Release it after a failure too. */
treadle_status stencil_prepare(treadle_context *context, const body *b, const padded_layout *layout, int threads,
                               heat_stencil *stencil);
void stencil_release(heat_stencil *stencil);
double stencil_bytes(const body *b, const padded_layout *layout);

/* Sets the source to what the body's moving one is at this time. Fails where that is not finite. */
treadle_status stencil_move_source(treadle_context *context, const body *b, double time, heat_stencil *stencil);

#endif
