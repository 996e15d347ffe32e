/* Finds the kinks, jumps and singularities of a formula along one axis, from its bounds alone. */
#ifndef TREADLE_INTEGRATE_BREAKS_H
#define TREADLE_INTEGRATE_BREAKS_H

#include "backend/regions.h"
#include "integrate/job.h"

/* Rounding blurs each into a short run of doubles. */
typedef struct {
  double first, last;
  bool is_singular;
} break_point;

/* Start from {0}, and free `points`. They rise, and do not overlap. */
typedef struct {
  break_point *points;
  int count, capacity;
} break_list;

/* Finds at most `most`, and gives up where the bounds are too loose to tell, or time is up. Those that it misses cost
 * time, but are still seen as roughness. */
treadle_status find_breaks(const job *work, const integrand *f, const double *box, int axis, int most,
                           break_list *breaks);

/* Keeps the order, and replaces any that it overlaps. */
treadle_status add_break(treadle_context *context, break_list *breaks, break_point added);

/* The likeliest true place: an end of the range, or 0, or the middle. */
double break_place(const break_point *b, double lower, double upper);

#endif
