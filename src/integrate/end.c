/* Marches towards a singularity or infinity, a shell at a time, as far as the doubles go. No shell is taken on trust:
 * it is integrated, or its bounds show that it holds nothing, in which case the next step is squared. */
#include "integrate/beyond.h"

#include "base/memory.h"

#include <stdlib.h>

/* A formula is followed over the whole range of the doubles. A callback may overflow unseen, so it goes less far. */
#define FORMULA_HORIZON 1e300
#define CALLBACK_REACH 1e30

enum {
  CALLBACK_PANELS = 8,
  WAVY_TURNS = 16,           /* in a shell, from which a cut-off starts to work */
  EVALUATIONS_A_TURN = 40,   /* by which a callback's are guessed */
  QUIET_CALLBACK_SHELLS = 24 /* negligible ones in a row, after which a callback is taken to have no more */
};

/* A shell whose error is this share of its mass is lost in rounding. */
#define LOST (1.0 / 16)

static void record(march *m, double value, double error, double mass) {
  m->sums[m->count] = march_sum(m) + value;
  m->errors[m->count] = march_error(m) + error;
  m->own_errors[m->count] = error;
  m->masses[m->count++] = mass;
  m->mass += fmax(mass, 0);
  m->pass->value_so_far += value;
}

/* Passes as many shells as the bounds allow. */
static void pass_empty_shells(march *m) {
  for (double factor = 2; m->t != m->horizon && m->count < MOST_SHELLS && factor >= 2;) {
    double next = march_next(m, m->t, factor);
    outline o;
    march_outline(m, m->t, next, false, &o);
    double bound = is_empty(o.range) ? INFINITY : magnitude(o.range) * fabs(next - m->t);
    bool is_empty_shell = bound <= march_negligible(m);
    if (is_empty_shell) {
      record(m, 0, bound, -1);
      m->t = next;
    }
    factor = is_empty_shell ? fmin(factor * factor, 0x1p512) : sqrt(factor);
  }
}

/* Overflow, underflow and cancellation give values that are not finite where the formula itself is defined. */
static bool is_lost(march *m, const estimate *shell) {
  if (shell->verdict == TREADLE_NOT_FINITE) {
    outline o;
    march_outline(m, shell->point[0], shell->point[0], false, &o);
    return m->count > 0 && !is_empty(o.range);
  }
  return shell->verdict != TREADLE_CONVERGED && !is_final(shell) && !(shell->error < LOST * shell->mass);
}

/* Too close to the centre, a callback is given the same few doubles again and again. */
static double horizon_of(const integrand *f, const line_end *end) {
  if (end->is_tail)
    return fmax(end->start, f->callback ? fmin(end->start * CALLBACK_REACH, FORMULA_HORIZON) : FORMULA_HORIZON);
  double nearest = f->callback ? fmax(end->start / CALLBACK_REACH, 64 * DBL_EPSILON * fabs(end->centre)) : 0;
  return fmin(end->start, fmax(nearest, 1 / FORMULA_HORIZON));
}

/* `signal` is where something stands clear beyond the lost shell, or NaN. */
static estimate close_lost(march *m, const estimate *shell, double signal) {
  estimate result = march_close(m, false);
  if (result.verdict == TREADLE_DIVERGENT) return result;
  if (shell->verdict == TREADLE_NOT_FINITE && result.verdict != TREADLE_CONVERGED) return *shell;
  if (isnan(signal)) return result;
  return (estimate){result.value,       INFINITY,          result.mass,
                    TREADLE_UNRESOLVED, .point = {signal}, .cause = "overflow hides a feature"};
}

/* Whether to go on after this shell. `signal` is the distance to which lost shells are passed; NaN if none is. */
static bool survives(march *m, estimate *shell, double *signal) {
  bool is_awaited = m->end.is_tail ? m->t <= *signal : m->t >= *signal;
  if (!is_lost(m, shell)) {
    if (!isnan(*signal) && shell->mass > line_tolerance(m->pass, 0)) m->revived = m->count;
    if (!is_final(shell)) return true;
    *shell =
        (estimate){march_sum(m), INFINITY, m->mass, shell->verdict, .cause = shell->cause, .point = {shell->point[0]}};
    return false;
  }
  if (!is_awaited) *signal = beyond_find_signal(m);
  if (!isnan(*signal) && !is_final(shell) && isfinite(shell->error)) return true;
  *shell = close_lost(m, shell, *signal);
  return false;
}

static treadle_status integrate_shell(march *m, double next, estimate *shell, double *turns) {
  outline o;
  integrand *f = march_outline(m, m->t, next, false, &o);
  int64_t before = m->pass->work->evaluations;
  TRY(integrate_span(m->pass, f, fmin(m->t, next), fmax(m->t, next), f->callback ? CALLBACK_PANELS : 1, m->end.is_tail,
                     shell));
  *turns = f->callback ? (double)(m->pass->work->evaluations - before) / EVALUATIONS_A_TURN : o.turns;
  return TREADLE_OK;
}

static treadle_status advance(march *m, estimate *result) {
  wave_sums waves = {0};
  bool is_wavy = false, is_done = false;
  double turns = 0, signal = NAN;
  for (int quiet = 0; quiet < QUIET_CALLBACK_SHELLS;) {
    if (!m->source->callback) pass_empty_shells(m);
    double next = m->end.is_tail ? m->t * 2 : m->t / 2;
    if (march_next(m, m->t, 2) != next || m->count == MOST_SHELLS) break;
    if (is_wavy) TRY(march_close_waves(m, &waves, next, result, &is_done));
    if (is_done) return TREADLE_OK;
    double turns_before = turns;
    TRY(integrate_shell(m, next, result, &turns));
    is_wavy = turns > WAVY_TURNS && turns > turns_before;
    if (!survives(m, result, &signal)) return TREADLE_OK;
    if (!is_wavy) waves.count = 0;
    record(m, result->value, result->error, result->mass);
    m->t = next;
    quiet = m->source->callback && m->mass > 0 && result->mass <= march_negligible(m) ? quiet + 1 : 0;
  }
  *result = march_close(m, true);
  return TREADLE_OK;
}

/* Turns a distance into a point, and says what went wrong at the end itself. */
static void explain(const line_end *end, estimate *result) {
  if (!isnan(result->point[0])) {
    result->point[0] = end->centre + end->direction * result->point[0];
    return;
  }
  result->point[0] = end->is_tail ? end->direction * INFINITY : end->centre;
  if (result->cause) return;
  if (result->verdict == TREADLE_DIVERGENT)
    result->cause = end->is_tail ? "the integral diverges: the integrand decays too slowly, if at all,"
                                 : "the integral diverges: the integrand grows too fast";
  if (result->verdict == TREADLE_UNRESOLVED) result->cause = "the integral converges too slowly, if at all,";
}

static treadle_status run_march(march *m, estimate *result) {
  TRY(march_open(m));
  TRY(advance(m, result));
  if (result->verdict == TREADLE_CONVERGED && beyond_is_harmonic(m))
    *result = (estimate){.verdict = TREADLE_DIVERGENT, .point = {NAN}};
  explain(&m->end, result);
  return TREADLE_OK;
}

treadle_status integrate_end(line_pass *pass, integrand *f, const line_end *end, estimate *result) {
  march *m = allocate(1, sizeof *m);
  if (!m) return OUT_OF_MEMORY(pass->work->context);
  *m = (march){.pass = pass, .source = f, .end = *end, .t = end->start, .horizon = horizon_of(f, end)};
  double value_before = pass->value_so_far;
  treadle_status status = run_march(m, result);
  pass->value_so_far = value_before;
  integrand_release(&m->shifted);
  integrand_release(&m->recentred);
  free(m);
  return status;
}
