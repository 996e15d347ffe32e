/* What crosses a face of the body. Both back ends compile this, for every method. */
#ifndef TREADLE_BACKEND_WALL_H
#define TREADLE_BACKEND_WALL_H

#include "base/integers.h"

#include <math.h>
#include <stdbool.h>

typedef enum { FACE_INSULATED, FACE_PERIODIC, FACE_FIXED, FACE_EXCHANGING } face_kind;

/* At one place and time. A fixed face has the temperature `gain`. One that exchanges takes in, for each square metre,
 *   gain - transfer * S - emission * (S + absolute_offset)^4
 * watts at the surface temperature S, which is the sum of all its fluxes, convections and radiations. */
typedef struct {
  double gain, transfer, emission;
} face_terms;

/* Newton's method falls to the root of a convex function from above, and doubles its digits each time. */
enum { MOST_SURFACE_ITERATIONS = 60 };

/* Watts into the body for each square metre, and how fast that falls as the cell behind the face warms. */
typedef struct {
  double flux, conductance;
} face_flow;

/* `inner` is the conductance of the half cell, 2 k / spacing. The surface is at `cell` + flux / inner. */
PORTABLE face_flow flow_through(face_kind kind, face_terms terms, double inner, double cell, double absolute_offset) {
  face_flow flow = {0, 0};
  if (kind == FACE_FIXED) flow.flux = inner * (terms.gain - cell), flow.conductance = inner;
  if (kind != FACE_EXCHANGING) return flow;

  double drive = terms.gain - terms.transfer * cell, outer = terms.transfer, rise = drive / (inner + outer);
  for (int i = 0; terms.emission > 0 && i < MOST_SURFACE_ITERATIONS; i++) {
    double absolute = fmax(cell + rise + absolute_offset, 0.0), cubed = terms.emission * absolute * absolute * absolute;
    outer = terms.transfer + 4 * cubed;
    double change = (drive - (inner + terms.transfer) * rise - cubed * absolute) / (inner + outer);
    rise += change;
    if (fabs(change) <= 1e-9 * absolute) break;
  }
  flow.flux = inner * rise;
  flow.conductance = inner * outer / (inner + outer);
  return flow;
}

/* The conductivity of the face between two cells. */
PORTABLE double harmonic_mean(double a, double b) { return a == b ? a : 2 * a * (b / (a + b)); }

#endif
