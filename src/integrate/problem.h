/* An integral as the user gave it, parsed; and the changes of variable that turn it into one over a box. */
#ifndef TREADLE_INTEGRATE_PROBLEM_H
#define TREADLE_INTEGRATE_PROBLEM_H

#include "backend/regions.h"
#include "integrate/job.h"

enum { LOWER, UPPER };

typedef struct {
  formula *given; /* NULL for a number */
  double number;
  bool varies; /* with outer variables */
} limit;

/* NaN if it varies. */
double limit_value(const limit *end, const double *parameters);

/* It never changes, so the threads of a sweep share one. */
typedef struct {
  treadle_integral source;
  formula *integrand; /* NULL with a callback */
  limit limits[TREADLE_MOST_DIMENSIONS][2];
  region_rule rule; /* without points, unless an adaptive method is to be used */
} problem;

/* Release it after a failure too. */
treadle_status problem_parse(treadle_context *context, const treadle_integral *integral, problem *parsed);
void problem_discard(problem *parsed);

/* The limits under some parameters. One that varies is NaN. */
typedef struct {
  const double *parameters;
  double ends[TREADLE_MOST_DIMENSIONS][2];
} extent;

treadle_status problem_extent(treadle_context *context, const problem *parsed, const double *parameters, extent *found);

/* What becomes of an infinite range. */
typedef enum {
  TAILS_KEPT,      /* the box is infinite too */
  TAILS_RATIONAL,  /* x = u / (1 - u), which reaches infinity */
  TAILS_HYPERBOLIC /* x = sinh(u), cut off at a horizon. It keeps bounds finite, and far peaks as wide as near ones */
} tail_map;

/* Far enough for a tail that falls as x^-1.3, and near enough for ten such axes not to overflow. */
#define HORIZON 1e30

/* The integrand carries the sign of reversed limits. Release it after a failure too. In domain.c. */
treadle_status problem_domain(treadle_context *context, const problem *parsed, const extent *over, tail_map tails,
                              double horizon, domain *mapped);

#endif
