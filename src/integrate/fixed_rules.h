/* The nodes and weights of the fixed rules along one axis.
 *
 *   rule       N is the number of
 *   trapezoid  intervals
 *   midpoint   intervals
 *   simpson    intervals, at least 2; if it is odd, the last three take the three-eighths rule
 *   romberg    intervals of the finest trapezoid rule, an even number; it is halved for as long as it divides
 *   gauss      points; beyond MOST_GAUSS_ORDER they are shared among the fewest equal panels, and rounded up to fill
 * them
 */
#ifndef TREADLE_INTEGRATE_FIXED_RULES_H
#define TREADLE_INTEGRATE_FIXED_RULES_H

#include "backend/grid.h"

enum { MOST_GAUSS_ORDER = MOST_RUNS - 1 };

/* Up to here, a double holds the position of every node and midpoint exactly. */
#define MOST_INTERVALS (INT64_C(1) << 52)

/* Returns whether its coarse weights are those of the same rule for N / 2. If not, they are 0. */
bool fixed_rule_build(treadle_rule kind, int64_t n, axis_rule *rule);

#endif
