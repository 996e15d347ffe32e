/* An oscillating end is cut off by a smooth step as long as a shell. What the step takes from any wave falls faster
 * than a power of the periods under it, so no frequency need be known, and several may mix. What it takes from the
 * integrand's mean falls geometrically from shell to shell, and is extrapolated.
 *
 * This would give sin(x) the integral 1, so the waves' lobes must also be seen to shrink. */
#include "integrate/beyond.h"
#include "integrate/extrapolate.h"

enum { SERIES = 3, LEAST_SUMS = 3, GROWING_SUMS = 5, CUT_OFF_PANELS = 16, LOBE_POINTS = 256 };

/* Lobes are compared at these many times the distance, or as near as the formula can be bounded. */
static const double FAR_FACTORS[] = {1e40, 1e20, 1e8, 1e3, 30};
#define CALLBACK_FAR_FACTOR 1e6
#define LEAST_FALL 0.9

/* About the area of one lobe. */
static double lobe_at(march *m, double t) {
  outline o;
  march_outline(m, t, 2 * t, false, &o);
  return magnitude(o.range) * t / fmax(o.turns, 1);
}

/* A callback's lobes are taken to keep their width in a tail, and their share of the distance near a singularity. */
static treadle_status sample_lobe(march *m, double t, double *lobe) {
  double places[LOBE_POINTS], values[LOBE_POINTS];
  for (int i = 0; i < LOBE_POINTS; i++) places[i] = place_in(t, 2 * t, random_offset(0, i, 0));
  m->pass->work->evaluations += LOBE_POINTS;
  if (!integrand_evaluate(&m->shifted, 0, (const double *[]){places}, LOBE_POINTS, values))
    return FAIL(m->pass->work->context, TREADLE_CANCELLED, "cancelled");
  *lobe = 0;
  for (int i = 0; i < LOBE_POINTS; i++) *lobe = fmax(*lobe, fabs(values[i]) * (m->end.is_tail ? 1 : t));
  return TREADLE_OK;
}

static treadle_status judge_lobes(march *m, bool *shrink) {
  double near_lobe = 0, far_lobe = NAN;
  if (m->source->callback) {
    double near = march_next(m, m->t, CALLBACK_FAR_FACTOR);
    TRY(sample_lobe(m, near, &near_lobe));
    TRY(sample_lobe(m, march_next(m, near, CALLBACK_FAR_FACTOR), &far_lobe));
    near_lobe /= 2; /* these are rougher */
  }
  for (size_t i = 0; i < sizeof FAR_FACTORS / sizeof *FAR_FACTORS && !isfinite(far_lobe) && !m->source->callback; i++) {
    double near = march_next(m, m->t, FAR_FACTORS[i]);
    near_lobe = lobe_at(m, near);
    far_lobe = lobe_at(m, march_next(m, near, FAR_FACTORS[i]));
  }
  *shrink = isfinite(far_lobe) && far_lobe <= LEAST_FALL * near_lobe + DBL_MIN * 1e20;
  return TREADLE_OK;
}

static treadle_status integrate_cut_off(march *m, double next, estimate *shell) {
  outline o;
  integrand f;
  treadle_status status = march_integrand(m, march_outline(m, m->t, next, false, &o) == &m->recentred, m->t, next, &f);
  if (status == TREADLE_OK)
    status = integrate_span(m->pass, &f, fmin(m->t, next), fmax(m->t, next), CUT_OFF_PANELS, false, shell);
  integrand_release(&f);
  return status;
}

/* Whether the last change of the sums has fallen, or is too small to say. */
static bool is_settling(const wave_sums *waves, double small) {
  const double *last = waves->sums + waves->count - 1;
  return fabs(last[0] - last[-1]) <= fmax(small, 0.999 * fabs(last[-1] - last[-2]));
}

static bool are_growing(const wave_sums *waves, double small) {
  if (waves->count < GROWING_SUMS + 2) return false;
  for (const double *sum = waves->sums + waves->count - GROWING_SUMS; sum < waves->sums + waves->count; sum++)
    if (!((sum[0] - sum[-1]) / (sum[-1] - sum[-2]) > 0.999) || fabs(sum[0] - sum[-1]) < small) return false;
  return true;
}

/* The sums so far cannot know of what lies there, so they start afresh once it is passed. */
static void wait_for(wave_sums *waves, double distance) {
  waves->count = 0;
  waves->resumes_at = distance;
}

static treadle_status conclude(march *m, wave_sums *waves, bool is_settled, estimate *result, bool *is_done) {
  wave_outlook outlook;
  TRY(beyond_survey_waves(m, &outlook));
  bool shrink = false, has_bounds = !m->source->callback;
  if (!isnan(outlook.feature)) {
    wait_for(waves, outlook.feature);
    return TREADLE_OK;
  }
  /* The middle of a lopsided wave is not its mean, as the sums then show. */
  const double *last = waves->sums + waves->count - 1;
  if (is_settled && outlook.first_held > 16 * (fabs(last[0] - last[-1]) + result->error))
    outlook.swell = NAN, outlook.never_falls = false;
  *is_done = outlook.never_falls || (is_settled ? isnan(outlook.swell) : !has_bounds);
  if (!*is_done) return TREADLE_OK;
  if (is_settled && !outlook.never_falls) TRY(judge_lobes(m, &shrink));
  if (shrink) return TREADLE_OK;
  result->verdict = has_bounds ? TREADLE_DIVERGENT : TREADLE_UNRESOLVED;
  if (!has_bounds) result->error = INFINITY;
  if (is_settled && !outlook.never_falls)
    result->cause = has_bounds ? "the integral diverges: its oscillations do not die away"
                               : "the integral may diverge: its oscillations do not seem to die away";
  return TREADLE_OK;
}

treadle_status march_close_waves(march *m, wave_sums *waves, double next, estimate *result, bool *is_done) {
  bool is_waiting =
      waves->resumes_at > 0 && (m->end.is_tail ? m->t < 2 * waves->resumes_at : 2 * m->t > waves->resumes_at);
  if (is_waiting || waves->count == sizeof waves->sums / sizeof *waves->sums) return TREADLE_OK;
  estimate shell;
  TRY(integrate_cut_off(m, next, &shell));
  if (is_final(&shell)) return TREADLE_OK;
  waves->sums[waves->count++] = march_sum(m) + shell.value;
  if (waves->count < LEAST_SUMS) return TREADLE_OK;

  limit_estimate limit = extrapolate(waves->sums, waves->count, SERIES);
  double tolerance = line_tolerance(m->pass, limit.value - march_sum(m)), carried = march_error(m) + shell.error;
  bool is_settled = limit.error <= fmax(tolerance / 8, carried) && is_settling(waves, 2 * carried);
  if (!is_settled && !are_growing(waves, 1e3 * carried)) return TREADLE_OK;
  *result = (estimate){limit.value, limit.error + carried, m->mass, TREADLE_CONVERGED, .point = {NAN}};
  return conclude(m, waves, is_settled, result, is_done);
}
