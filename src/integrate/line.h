/* Integration in one dimension. line.c cuts the range at its breaks, and end.c works towards an end that no rule can
 * reach: a singularity, or infinity. Each calls the other. */
#ifndef TREADLE_INTEGRATE_LINE_H
#define TREADLE_INTEGRATE_LINE_H

#include "integrate/breaks.h"
#include "integrate/refine.h"

/* One pass over the whole range. The integral is a sum of parts, and each must be given a goal before the sum is known.
 */
typedef struct {
  job *work;
  const region_rule *rule;
  goal whole;
  double known_tolerance; /* from an earlier pass; 0 in the first */
  double value_so_far;
  int64_t parts;
} line_pass;

/* The error that the whole may have, if this much is still to be added to it. */
double line_tolerance(const line_pass *pass, double more);

/* Integrates a finite span, starting from about so many panels. An estimate's `point` is in f's own variable. */
treadle_status integrate_span(line_pass *pass, integrand *f, double lower, double upper, int panels, bool may_anchor,
                              estimate *result);

/* The points centre + direction * t, where t runs from `start` down to 0, or up to infinity. */
typedef struct {
  double centre, direction, start;
  interval doubt; /* about the centre */
  bool is_tail;
} line_end;

treadle_status integrate_end(line_pass *pass, integrand *f, const line_end *end, estimate *result);

/* Adds a part. The sum takes the verdict and the place of the worse. */
void estimate_add(estimate *sum, const estimate *part);

/* Whether the verdict leaves no point in going on. */
static inline bool is_final(const estimate *e) {
  return e->verdict != TREADLE_CONVERGED && e->verdict != TREADLE_ROUNDING && e->verdict != TREADLE_UNRESOLVED;
}

#endif
