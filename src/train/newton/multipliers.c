/* The method of multipliers for a kinked loss. Newton's steps minimise the loss's Moreau envelope, at scores that are
 * shifted by the softness times each row's multiplier. Its slopes are the next multipliers. They tend to the optimum's
 * however soft the kinks are, so the softness need only fall while they are slow to. */
#include "base/error.h"
#include "train/newton/steps.h"
#include "train/totals.h"

/* A renewal that leaves more than the first share of the softening gap multiplies the softness by the second. */
#define GOOD_FALL 0.25
#define HARDENING 0.5
#define LEAST_SOFTNESS 1e-100
#define VIOLATION_SHARE 0.1 /* of what it could cost, that a violation is expected to */

treadle_status multipliers_start(objective *f) {
  for (int c = 0; objective_is_softened(f) && c < f->width; c++) {
    TRY(fit_score_scale(f->place->context, f->problem, &f->fit[c], &objective_setting(f, c)->softness));
    f->column[c].last_softening_gap = INFINITY;
  }
  return TREADLE_OK;
}

/* Under pure L1 the inner excess is too loose to wait for. */
static bool is_ready(const objective *f, int column) {
  const evaluation *at = &f->column[column].now;
  double inner = f->problem->penalty.l2 > 0 ? inner_excess(f, column)
                                            : fabs(at->along_weights) + VIOLATION_SHARE * at->violation * at->penalty;
  return at->softening_gap > 0 && (inner <= READY_SHARE * at->softening_gap || f->fit[column].idle_steps > 0);
}

treadle_status multipliers_renew(objective *f, const column_set *columns, column_set *renewed) {
  for (int k = 0; k < columns->count; k++) {
    int c = columns->member[k];
    newton_column *own = &f->column[c];
    if (!is_ready(f, c)) continue;
    double *softness = &objective_setting(f, c)->softness;
    if (own->now.softening_gap > GOOD_FALL * own->last_softening_gap)
      *softness = fmax(HARDENING * *softness, LEAST_SOFTNESS);
    own->last_softening_gap = own->now.softening_gap;
    own->least_squares = INFINITY;
    column_set_add(renewed, c);
  }
  return objective_apply(f, SWEEP_RENEW_SHIFTS, renewed, 0, SUMS_NONE);
}
