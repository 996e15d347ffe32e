/* An oscillating end is cut off by a smooth step as long as a shell. What the step takes from any wave falls faster
 * than a power of the periods under it, so no frequency need be known, and several may mix. What it takes from the
 * integrand's mean falls geometrically from shell to shell, and is extrapolated.
 *
 * This would give sin(x) the integral 1, so the waves' lobes must also be seen to shrink. */
#include "integrate/extrapolate.h"
#include "integrate/march.h"

enum { SERIES = 3, LEAST_SUMS = 3, GROWING_SUMS = 5 };

/* Lobes are compared at these many times the distance, or as near as the formula can be bounded. */
static const double FAR_FACTORS[] = {1e40, 1e20, 1e8, 1e3, 30};
#define LEAST_FALL 0.9

/* About the area of one lobe. */
static double lobe_at(march *m, double t) {
  outline o;
  march_outline(m, t, 2 * t, false, &o);
  return magnitude(o.range) * t / fmax(o.turns, 1);
}

static bool lobes_shrink(march *m, const wave_sums *waves, const estimate *shell, double length) {
  if (m->source->callback) return shell->mass / length < LEAST_FALL * waves->first_mass / waves->first_width;
  for (size_t i = 0; i < sizeof FAR_FACTORS / sizeof *FAR_FACTORS; i++) {
    double near = march_next(m, m->t, FAR_FACTORS[i]), far = lobe_at(m, march_next(m, near, FAR_FACTORS[i]));
    if (isfinite(far)) return far <= LEAST_FALL * lobe_at(m, near) || far < march_negligible(m);
  }
  return false;
}

static treadle_status integrate_cut_off(march *m, double next, estimate *shell) {
  outline o;
  integrand f;
  treadle_status status = march_integrand(m, march_outline(m, m->t, next, false, &o) == &m->recentred, m->t, next, &f);
  if (status == TREADLE_OK) status = integrate_span(m->pass, &f, fmin(m->t, next), fmax(m->t, next), 16, false, shell);
  integrand_release(&f);
  return status;
}

/* Whether the last changes of the sums each fall, or are too small to say. */
static bool are_settling(const wave_sums *waves, int changes, double small) {
  const double *last = waves->sums + waves->count - 1;
  for (int i = 0; i < changes; i++, last--)
    if (fabs(last[0] - last[-1]) > fmax(small, 0.999 * fabs(last[-1] - last[-2]))) return false;
  return true;
}

static bool are_growing(const wave_sums *waves, double small) {
  if (waves->count < GROWING_SUMS + 2) return false;
  for (const double *sum = waves->sums + waves->count - GROWING_SUMS; sum < waves->sums + waves->count; sum++)
    if (!((sum[0] - sum[-1]) / (sum[-1] - sum[-2]) > 0.999) || fabs(sum[0] - sum[-1]) < small) return false;
  return true;
}

treadle_status march_close_waves(march *m, wave_sums *waves, double next, estimate *result, bool *is_done) {
  estimate shell;
  TRY(integrate_cut_off(m, next, &shell));
  if (is_final(&shell) || waves->count == sizeof waves->sums / sizeof *waves->sums) return TREADLE_OK;
  if (!waves->count) waves->first_mass = shell.mass, waves->first_width = fabs(next - m->t);
  waves->sums[waves->count++] = march_sum(m) + shell.value;
  if (waves->count < LEAST_SUMS) return TREADLE_OK;

  limit_estimate limit = extrapolate(waves->sums, waves->count, SERIES);
  double tolerance = line_tolerance(m->pass, limit.value - march_sum(m)), where = 0;
  double carried = march_error(m) + shell.error;
  bool is_settled = limit.error <= fmax(tolerance / 8, carried) && are_settling(waves, 1, fmax(tolerance, carried));
  bool is_growing = are_growing(waves, 1e3 * carried);
  if (!is_settled && !is_growing) return TREADLE_OK;
  if (!march_is_plain_beyond(m, true, &where)) return TREADLE_OK;
  *is_done = true;
  *result = (estimate){limit.value, limit.error + carried, m->mass, TREADLE_CONVERGED, .point = {NAN}};
  if (is_settled && lobes_shrink(m, waves, &shell, fabs(next - m->t))) return TREADLE_OK;
  result->verdict = TREADLE_DIVERGENT;
  if (is_settled) result->cause = "the integral diverges: its oscillations do not die away";
  return TREADLE_OK;
}
