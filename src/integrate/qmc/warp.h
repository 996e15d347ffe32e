/* A smooth, rising map from (0, 1) to one axis of a box. Its cells each get an equal share of the samples. */
#ifndef TREADLE_INTEGRATE_QMC_WARP_H
#define TREADLE_INTEGRATE_QMC_WARP_H

#include "backend/lattice.h"

#include <float.h>

enum { WARP_CELLS = LATTICE_CELLS / 2 };

typedef struct {
  double knots[WARP_CELLS + 1];
} warp;

/* A bell with heavy tails, or a level density if the scale is infinite. */
typedef struct {
  double centre, scale, share;
} warp_bell;

/* How near to a face a sample may come, and the finest detail that counts along that axis. */
static inline double axis_resolution(double lower, double upper) {
  return fmin(DBL_EPSILON * fmax(fabs(lower), fabs(upper)), (upper - lower) / 2);
}

void warp_uniform(warp *map, double lower, double upper);

/* The density is the sum of the bells. */
void warp_around(warp *map, double lower, double upper, const warp_bell *bells, int count);

/* Crowds the samples towards both ends, where the Jacobian falls to 1 - `strength` of what it was. */
void warp_taper(warp *map, double strength);

/* Moves samples towards the cells whose sums of squared samples are large, after smoothing those over `blur`
 * cells. `caution`, from 0 to 1, holds it back. */
void warp_refine(warp *map, const double *squares, int blur, double caution);

double warp_jacobian(const warp *map, double place);

/* Tabulates the map for the back ends, with the lattice's multiplier for the axis of this number. */
void warp_tabulate(const warp *map, int number, lattice_axis *axis);

/* The map's cell for an entry of that table. */
int warp_cell_of_entry(const lattice_axis *axis, int entry);

#endif
