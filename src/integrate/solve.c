#include "integrate/solve.h"

#include "integrate/methods.h"
#include "integrate/refine.h"

/* Of the limits, before quasi-Monte Carlo takes over; and the seconds that it is a share of, if there is no limit. */
#define CUBATURE_SHARE 0.4
#define UNLIMITED_SECONDS 60

/* An integrand that overflows is tried again with nearer horizons, down to the first. The square of exp(x) is still
 * finite at the second. */
#define NEAREST_HORIZON 30
#define EXP_HORIZON 300

static const char *const METHODS[] = {
    [TREADLE_RULE_AUTO] = "cubature",       [TREADLE_RULE_ADAPTIVE] = "cubature", [TREADLE_RULE_QMC] = "qmc",
    [TREADLE_RULE_TRAPEZOID] = "trapezoid", [TREADLE_RULE_MIDPOINT] = "midpoint", [TREADLE_RULE_SIMPSON] = "simpson",
    [TREADLE_RULE_ROMBERG] = "romberg",     [TREADLE_RULE_GAUSS] = "gauss"};

static bool is_infinite(const extent *over, int axis) {
  return isinf(over->ends[axis][LOWER]) || isinf(over->ends[axis][UPPER]);
}

static treadle_status solve_once(job *work, const problem *parsed, const extent *over, treadle_rule rule,
                                 finding *found) {
  domain mapped;
  bool is_adaptive = rule <= TREADLE_RULE_ADAPTIVE;
  treadle_status status =
      problem_domain(work->context, parsed, over, is_adaptive ? TAILS_KEPT : TAILS_RATIONAL, 0, &mapped);
  if (status == TREADLE_OK && is_adaptive) status = integrate_line(work, &mapped, &parsed->rule, found);
  if (status == TREADLE_OK && !is_adaptive)
    status = (rule == TREADLE_RULE_QMC ? integrate_qmc : integrate_fixed)(work, &mapped, found);
  integrand_release(&mapped.f);
  return status;
}

/* A nearer horizon, if the integrand overflowed or drowned in rounding far out along an infinite range; else 0. */
static double nearer_horizon(const problem *parsed, const extent *over, const finding *found, double horizon) {
  if (found->verdict == TREADLE_ROUNDING && !found->has_place) return sqrt(horizon);
  double farthest = 0;
  for (int v = 0; found->has_place && v < parsed->source.dimensions; v++)
    if (is_infinite(over, v)) farthest = fmax(farthest, fabs(found->place[v]));
  double nearer = fmin(farthest, horizon);
  return found->verdict == TREADLE_NOT_FINITE && !found->cause ? fmin(nearer / 2, fmax(sqrt(nearer), EXP_HORIZON)) : 0;
}

static treadle_status solve_by_cubature(job *work, const problem *parsed, const extent *over, const goal *aim,
                                        finding *found) {
  bool infinite[MOST_RULE_DIMENSIONS], has_horizon = false;
  for (int v = 0; v < parsed->source.dimensions; v++) has_horizon |= infinite[v] = is_infinite(over, v);
  finding trial = {0};
  for (double horizon = HORIZON; horizon >= NEAREST_HORIZON;) {
    domain mapped;
    treadle_status status = problem_domain(work->context, parsed, over, TAILS_HYPERBOLIC, horizon, &mapped);
    if (status == TREADLE_OK) status = integrate_cubature(work, &mapped, infinite, &parsed->rule, aim, &trial);
    integrand_release(&mapped.f);
    TRY(status);
    if (horizon == HORIZON || trial.verdict == TREADLE_CONVERGED) *found = trial;
    horizon = has_horizon ? nearer_horizon(parsed, over, &trial, horizon) : 0;
  }
  return TREADLE_OK;
}

static treadle_status solve_in_many(job *work, const problem *parsed, const extent *over, finding *found,
                                    const char **method) {
  const treadle_integrate_options *options = &work->options;
  goal aim = {options->absolute_tolerance, options->relative_tolerance, 0, 0};
  if (options->rule == TREADLE_RULE_ADAPTIVE) return solve_by_cubature(work, parsed, over, &aim, found);

  aim.seconds = CUBATURE_SHARE * (options->most_seconds > 0 ? options->most_seconds : UNLIMITED_SECONDS);
  aim.evaluations = CUBATURE_SHARE * (double)options->most_evaluations;
  TRY(solve_by_cubature(work, parsed, over, &aim, found));
  if (found->verdict != TREADLE_UNRESOLVED || found->cause) return TREADLE_OK;

  /* Sampling can miss what the regions' bounds have seen, so it must agree with them. */
  finding sampled = {0};
  TRY(solve_once(work, parsed, over, TREADLE_RULE_QMC, &sampled));
  bool agrees = !(fabs(sampled.value - found->value) > sampled.error + found->error);
  if (agrees && (sampled.verdict == TREADLE_CONVERGED || sampled.verdict == TREADLE_NOT_FINITE ||
                 !(sampled.error > found->error))) {
    *found = sampled;
    *method = METHODS[TREADLE_RULE_QMC];
  } else if (sampled.verdict == TREADLE_EVALUATION_LIMIT || sampled.verdict == TREADLE_TIME_LIMIT) {
    found->verdict = sampled.verdict;
    found->has_place = false;
  }
  return TREADLE_OK;
}

treadle_status solve_integral(job *work, const problem *parsed, const double *parameters, finding *found,
                              const char **method) {
  treadle_rule rule = work->options.rule;
  bool is_line = rule <= TREADLE_RULE_ADAPTIVE && parsed->source.dimensions == 1,
       is_fixed = rule >= TREADLE_RULE_TRAPEZOID;
  extent over;
  TRY(problem_extent(work->context, parsed, parameters, &over));
  *found = (finding){.verdict = is_fixed ? TREADLE_ESTIMATED : TREADLE_CONVERGED};
  *method = is_line ? LINE_METHOD : METHODS[rule];
  for (int v = 0; v < parsed->source.dimensions; v++)
    if (over.ends[v][LOWER] == over.ends[v][UPPER]) return TREADLE_OK;
  for (int v = 0; is_fixed && v < parsed->source.dimensions; v++)
    if (is_infinite(&over, v))
      return FAIL(work->context, TREADLE_ERROR_ARGUMENT, "the %s rule needs finite limits, and those of %s are not",
                  *method, parsed->source.ranges[v].name);
  if (is_line || rule >= TREADLE_RULE_QMC) return solve_once(work, parsed, &over, rule, found);
  return solve_in_many(work, parsed, &over, found, method);
}
