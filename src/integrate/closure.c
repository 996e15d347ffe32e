/* Each step of a march gives a limit with an error: small rounding errors but a long way to extrapolate near the start,
 * and the reverse near the end. The answer is the narrowest of them that agrees with every later one (Lepski's rule),
 * so a feature that the march met late is never extrapolated away. */
#include "integrate/extrapolate.h"
#include "integrate/march.h"

/* Masses that fall by less than this a shell have not fallen beyond doubt. */
#define LEAST_FALL 1e-9
/* A shell's mass is a guide while its error is under this share of it. */
#define CLEAR 1e-3

enum { SERIES = 5, TREND_SHELLS = 8 };

static bool is_clear(const march *m, int step) { return m->own_errors[step] < CLEAR * m->masses[step]; }

/* The first of the shells that were integrated, one after another, up to this one. */
static int run_start(const march *m, int step) {
  while (step > 0 && m->masses[step - 1] >= 0) step--;
  return step;
}

static bool is_falling(const march *m, int first, int last) {
  int earlier = last - (int)greatest(1, (last - first) / 4);
  return earlier >= first && m->masses[last] <= m->masses[earlier] * (1 - LEAST_FALL * (last - earlier));
}

static limit_estimate limit_at(const march *m, int step) {
  if (m->masses[step] < 0) return (limit_estimate){m->sums[step], m->errors[step] + m->own_errors[step]};
  int first = run_start(m, step);
  double most = m->masses[step] + m->own_errors[step];
  bool is_spent =
      step > first && m->masses[step] <= m->masses[step - 1] / 2 && most < line_tolerance(m->pass, 0) / 1024;
  if (is_spent) return (limit_estimate){m->sums[step], m->errors[step] + most};
  if (!is_falling(m, first, step)) return (limit_estimate){m->sums[step], INFINITY};
  limit_estimate limit = extrapolate(m->sums + first, step - first + 1, SERIES);
  limit.error += m->errors[step] + 4 * DBL_EPSILON * fabs(limit.value);
  return limit;
}

/* Whether the last shells that stand clear of their errors show no fall. */
static bool diverges(const march *m) {
  int last = m->count - 1;
  while (last >= 0 && m->masses[last] >= 0 && !is_clear(m, last)) last--;
  if (last < 0 || m->masses[last] < 0) return false;
  int first = run_start(m, last), earlier = last - (last - first) / 4;
  if (last - first < TREND_SHELLS || !is_clear(m, earlier)) return false;
  double most = m->masses[last] + m->own_errors[last] + m->own_errors[earlier];
  return most > m->masses[earlier] * (1 - LEAST_FALL * (last - earlier));
}

estimate march_close(const march *m, bool reached_horizon) {
  estimate best = {march_sum(m), INFINITY, m->mass, reached_horizon ? TREADLE_UNRESOLVED : TREADLE_ROUNDING,
                   .point = {NAN}};
  if (diverges(m)) best.verdict = TREADLE_DIVERGENT;
  interval agreed = REALS;
  for (int step = m->count - 1; step >= m->revived && best.verdict != TREADLE_DIVERGENT; step--) {
    limit_estimate limit = limit_at(m, step);
    if (!isfinite(limit.error)) continue;
    agreed = interval_clip(agreed, between(limit.value - limit.error, limit.value + limit.error));
    if (is_empty(agreed)) break;
    if (!(limit.error < best.error)) continue;
    best.value = limit.value;
    best.error = limit.error;
    bool is_enough = limit.error <= line_tolerance(m->pass, limit.value - march_sum(m)) / 8;
    if (is_enough || limit.error <= 2 * m->errors[step]) best.verdict = TREADLE_CONVERGED;
    if (is_enough) break;
  }
  return best;
}
