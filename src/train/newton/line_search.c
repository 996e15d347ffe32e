/* Finds where the objective's slope along the step is nearly zero, by Newton's method inside a bracket.
 *
 * One double product gives the scores at the full step; every other point on the line is a blend of those and the
 * present scores. The search follows the slope because, on badly scaled data, the last steps lower the objective
 * by less than its rounding error while they still shrink the gradient. */
#include "base/error.h"
#include "train/newton/steps.h"

enum { MOST_TRIALS = 100 };

#define FLAT_ENOUGH 0.05    /* of the slope at the start */
#define ROUNDING 1e-13      /* of the objective: a rise this small is not held against a step */
#define MOST_GROWTH 4.0     /* of the length in one trial, until the minimum is bracketed */
#define OVERFLOW_SHARE 0.05 /* of the bracket, that is kept when the loss overflows at its far end */

/* Under an L1 penalty only the whole step puts weights at exactly 0, so it is taken if it gains this share of what its
 * slope promises. The damping falls after a whole step, and rises after any other. */
#define ENOUGH_GAIN 0.1
#define BOLDER 0.5
#define WARIER 4.0

typedef struct {
  double first_slope, penalty_curvature, penalty_slope; /* along the step */
  bool stays_in_orthant;                                /* and so may not go beyond the whole step */
  double short_of, beyond;                              /* lengths on each side of the minimum */
  double gain;                                          /* at the last length that was lower */
  double length;                                        /* to try next; in the end, to take */
} line;

/* Takes in the sums at line->length. Returns true if that length will do, and otherwise chooses the next. */
static bool line_accepts(line *l, const evaluation *start, sweep_sums loss) {
  double t = l->length;
  double rise = loss.first - start->soft_loss + t * (l->penalty_slope + t * l->penalty_curvature / 2);
  double slope = l->first_slope + t * l->penalty_curvature + loss.second, curvature = l->penalty_curvature + loss.third;
  bool lower = rise <= ROUNDING * fabs(objective_merit(start));
  if (lower) l->gain = -rise;
  if (lower && fabs(slope) <= -FLAT_ENOUGH * l->first_slope) return true;
  if (l->stays_in_orthant && t == 1 && lower && (slope < 0 || rise <= ENOUGH_GAIN * l->first_slope)) return true;

  *(lower && slope < 0 ? &l->short_of : &l->beyond) = t;
  double next = fmin(t - slope / curvature, MOST_GROWTH * t);
  /* Down the side of an exponential, Newton's steps are far too short. */
  if (!lower)
    next =
        isfinite(rise + slope) ? fmin(next, (l->short_of + t) / 2) : l->short_of + OVERFLOW_SHARE * (t - l->short_of);
  l->length = next > l->short_of && next < l->beyond ? next : (l->short_of + fmin(l->beyond, MOST_GROWTH * t)) / 2;
  return false;
}

static treadle_status run_at_lengths(const objective *f, sweep job, const line *lines) {
  for (int k = 0; k < job.columns.count; k++) job.factor[job.columns.member[k]] = lines[job.columns.member[k]].length;
  return objective_run(f, &job);
}

/* Forms the trial weights and scores. A step that is not finite or does not lead downhill is left out. */
static treadle_status open_lines(objective *f, const column_set *columns, line *lines, column_set *downhill) {
  const sweep_vectors *v = objective_vectors(f);
  sweep trial = objective_sweep(f, SWEEP_TRIAL, columns, SUMS_OTHER);
  sweep_sums dots[MOST_WIDTH];
  TRY(objective_run(f, &trial));
  TRY(objective_read(f, SUMS_OTHER, dots));
  for (int k = 0; k < columns->count; k++) {
    int c = columns->member[k];
    lines[c] = (line){dots[c].first, dots[c].second, dots[c].third, f->problem->penalty.l1 > 0, 0, INFINITY, 0, 1};
    if (dots[c].first < 0 && isfinite(dots[c].second)) column_set_add(downhill, c);
  }
  return objective_multiply(f, PRODUCT_PLAIN, downhill, v->trial_weight, v->trial_score);
}

treadle_status line_search(objective *f, const column_set *columns) {
  line lines[MOST_WIDTH];
  column_set searching = {0}, moving = {0};
  TRY(open_lines(f, columns, lines, &searching));

  for (int trial = 0; trial < MOST_TRIALS && searching.count > 0; trial++) {
    sweep_sums loss[MOST_WIDTH];
    TRY(run_at_lengths(f, objective_sweep(f, SWEEP_ALONG_LINE, &searching, SUMS_OTHER), lines));
    TRY(objective_read(f, SUMS_OTHER, loss));
    column_set unsettled = {0};
    for (int k = 0; k < searching.count; k++) {
      int c = searching.member[k];
      column_set_add(line_accepts(&lines[c], &f->column[c].now, loss[c]) ? &moving : &unsettled, c);
    }
    searching = unsettled;
  }
  for (int k = 0; k < searching.count; k++) { /* settle for the longest length that was still going down */
    line *l = &lines[searching.member[k]];
    l->length = l->short_of;
    if (l->length > 0) column_set_add(&moving, searching.member[k]);
  }
  for (int k = 0; k < columns->count; k++) {
    f->column[columns->member[k]].caution *= WARIER;
    f->column[columns->member[k]].last_gain = 0;
  }
  for (int k = 0; k < moving.count; k++) {
    int c = moving.member[k];
    f->column[c].last_gain = lines[c].gain;
    f->fit[c].scores_blended = lines[c].length != 1;
    if (lines[c].length == 1) f->column[c].caution *= BOLDER / WARIER;
  }
  TRY(run_at_lengths(f, objective_sweep(f, SWEEP_MOVE_WEIGHTS, &moving, SUMS_NONE), lines));
  return run_at_lengths(f, objective_sweep(f, SWEEP_MOVE_SCORES, &moving, SUMS_NONE), lines);
}
