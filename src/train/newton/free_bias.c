/* Finds the lift of all the scores at which the loss's slopes, with the tilt, sum to 0: Newton's method inside a
 * bracket. The slopes are then a point of the dual problem, to rounding. */
#include "base/error.h"
#include "train/newton/steps.h"

enum { MOST_LIFTS = 200, PATIENT_LIFTS = 6 }; /* after those few, a root that is still not bracketed is far off */

#define SLOPE_ROUNDING 1e-13 /* of the slopes' sizes */
#define LIFT_GROWTH 4.0      /* from one trial to the next, until the root is bracketed */

typedef struct {
  double lift, below, above;
} lift_search;

typedef enum { LIFT_GOES_ON, LIFT_FOUND, LIFT_LOST } lift_verdict;

static lift_verdict lift_advance(lift_search *s, sweep_sums sums, double tilt, int trial) {
  double size = sums.first + tilt, slope = sums.second + tilt, curvature = sums.third;
  if (isfinite(size) && fabs(slope) <= SLOPE_ROUNDING * size) return LIFT_FOUND;
  bool is_above = isfinite(size) ? slope > 0 : s->lift > 0;
  bool is_bracketed = isfinite(is_above ? s->below : s->above);
  *(is_above ? &s->above : &s->below) = s->lift;

  double reach = LIFT_GROWTH * fabs(s->lift) + 1, next = s->lift - fmax(-reach, fmin(slope / curvature, reach));
  if (!is_bracketed && trial >= PATIENT_LIFTS) next = s->lift - copysign(reach, slope);
  if (!is_bracketed && next == s->lift) return isfinite(size) ? LIFT_FOUND : LIFT_LOST;
  if (is_bracketed && !(next > s->below && next < s->above)) next = (s->below + s->above) / 2;
  if (!(next > s->below && next < s->above)) return isfinite(size) ? LIFT_FOUND : LIFT_LOST;
  s->lift = next;
  return LIFT_GOES_ON;
}

static treadle_status run_at_lifts(const objective *f, sweep job, const lift_search *searches, double scale) {
  for (int k = 0; k < job.columns.count; k++)
    job.factor[job.columns.member[k]] = scale * searches[job.columns.member[k]].lift;
  return objective_run(f, &job);
}

static treadle_status try_lifts(objective *f, int trial, lift_search *searches, column_set *searching,
                                column_set *found) {
  sweep job = objective_sweep(f, SWEEP_ALONG_LINE, searching, SUMS_OTHER);
  job.lifts = true, job.vector.trial_score = job.vector.slope = job.vector.score;
  sweep_sums sums[MOST_WIDTH];
  TRY(run_at_lifts(f, job, searches, 1));
  TRY(objective_read(f, SUMS_OTHER, sums));
  *searching = (column_set){0};
  for (int k = 0; k < job.columns.count; k++) {
    int c = job.columns.member[k];
    lift_verdict verdict = lift_advance(&searches[c], sums[c], job.setting[c].tilt, trial);
    if (verdict != LIFT_LOST) column_set_add(verdict == LIFT_FOUND ? found : searching, c);
  }
  return TREADLE_OK;
}

treadle_status settle_bias(objective *f, const column_set *columns, bool settled[MOST_WIDTH]) {
  if (f->sweeps.bias < 0 || objective_is_tied(f)) return TREADLE_OK;
  lift_search searches[MOST_WIDTH];
  column_set searching = *columns, found = {0};
  for (int c = 0; c < f->width; c++) searches[c] = (lift_search){0, -INFINITY, INFINITY}, settled[c] = false;
  for (int trial = 0; trial < MOST_LIFTS && searching.count > 0; trial++)
    TRY(try_lifts(f, trial, searches, &searching, &found));
  for (int k = 0; k < found.count; k++) settled[found.member[k]] = true;
  TRY(run_at_lifts(f, objective_sweep(f, SWEEP_LIFT_SCORES, &found, SUMS_NONE), searches, 1));
  return run_at_lifts(f, objective_sweep(f, SWEEP_LIFT_BIAS, &found, SUMS_NONE), searches,
                      1 / f->problem->options.bias);
}
