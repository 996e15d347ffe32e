/* A formula of one variable, rewritten in the distance t from a point.
 *
 * Doubles are 1e-16 apart at x = 1, so (1 - x)^-0.9 has a fortieth of its integral between two of them. In t it is
 * t^-0.9, good down to 1e-308. Each node is held as its value at the point plus an offset that is computed without
 * cancellation, so 1 - x^2, log(x), cos(pi x / 2) and exp(x) - e vanish there as exactly. */
#ifndef TREADLE_FORMULA_RECENTRE_H
#define TREADLE_FORMULA_RECENTRE_H

#include "formula/graph.h"

/* Adds `f` at x = centre + the node `offset`, with its parameters as constants, and sets `root` to the result.
 * The true point lies in `doubt`: whatever may vanish there is taken to vanish at the centre. */
treadle_status graph_recentre(treadle_context *context, graph *g, const formula *f, const double *parameters,
                              double centre, interval doubt, int offset, int *root);

#endif
