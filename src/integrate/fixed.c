/* The fixed rules. The error is estimated as the distance to the same rule with half the N, which is a bound as long as
 * doubling N at least halves the error. It is not divided by the rule's order, since a kink or a jump takes that away.
 */
#include "integrate/fixed_rules.h"
#include "integrate/methods.h"

#include <float.h>
#include <inttypes.h>

/* Without a given N, it is the largest power of two within both limits. */
enum { DEFAULT_INTERVALS = 1024, DEFAULT_GAUSS_POINTS = 64, DEFAULT_MOST_POINTS_LOG2 = 20 };

/* So that the count of evaluations fits 64 bits. */
static const double MOST_POINTS = 0x1p62;

static treadle_status choose_default(job *work, int dimensions, int64_t *n) {
  int64_t most = work->options.rule == TREADLE_RULE_GAUSS ? DEFAULT_GAUSS_POINTS : DEFAULT_INTERVALS;
  *n = least(most, INT64_C(1) << DEFAULT_MOST_POINTS_LOG2 / dimensions);
  if (*n >= 4) return TREADLE_OK;
  return FAIL(work->context, TREADLE_ERROR_ARGUMENT, "a fixed rule has no default N in %d dimensions: give one",
              dimensions);
}

static treadle_status check_request(job *work, const domain *over, int64_t n) {
  treadle_context *context = work->context;
  if (n < 1 || n > MOST_INTERVALS)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "a fixed rule's N must be from 1 to 2^52, not %" PRId64, n);
  if (work->options.rule == TREADLE_RULE_SIMPSON && n < 2)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "Simpson's rule needs at least 2 intervals");
  if (work->options.rule == TREADLE_RULE_ROMBERG && n % 2 != 0)
    return FAIL(context, TREADLE_ERROR_ARGUMENT,
                "Romberg's rule needs an even number of intervals, at best a power of two, not %" PRId64, n);
  for (int axis = 0; axis < over->f.dimensions; axis++)
    if (!isfinite(over->upper[axis] - over->lower[axis]))
      return FAIL(context, TREADLE_ERROR_ARGUMENT, "a range is too wide for a fixed rule: its length overflows");
  return TREADLE_OK;
}

/* The N to compare with, in a pass of its own. An even one stays even: it may have been chosen to miss the middle. */
static int64_t rival_of(treadle_rule kind, int64_t n) {
  int64_t half = n % 2 == 0 ? n / 4 * 2 : n / 2;
  return half >= (kind == TREADLE_RULE_SIMPSON ? 2 : 1) ? half : 2 * n;
}

/* Exact, unlike grid_points(), which has shown that it fits. */
static int64_t count_points(const axis_rule *rule, int dimensions) {
  int64_t points = 1, nodes = rule_nodes(rule);
  for (int axis = 0; axis < dimensions; axis++) points *= nodes;
  return points;
}

static treadle_status run_pass(job *work, integrand *f, grid_task *task, finding *found) {
  JOB_RUN(work, sum_grid, f, count_points(task->rule, f->dimensions), task);
  const grid_sums *sums = &task->sums;
  if (sums->fault.row != NO_FAULT) {
    double point[TREADLE_MOST_DIMENSIONS];
    grid_locate_fault(task, f->dimensions, point);
    finding_blame(found, TREADLE_NOT_FINITE,
                  isnan(sums->fault.value) ? "the integrand is NaN" : "the integrand is infinite", f, point);
  } else if (!isfinite(compensated_value(sums->sum)) || !isfinite(compensated_value(sums->coarse_sum))) {
    found->verdict = TREADLE_NOT_FINITE;
    found->cause = "the sum overflows";
  }
  return TREADLE_OK;
}

/* That of the sum, and that of the abscissae, which matters in a range that is narrow for its distance from 0. */
static double rounding_error(const domain *over, double mass) {
  double units = GRID_ROUNDING;
  for (int axis = 0; axis < over->f.dimensions; axis++)
    units += fmax(fabs(over->lower[axis]), fabs(over->upper[axis])) / (over->upper[axis] - over->lower[axis]);
  return mass == 0 ? 0 : units * DBL_EPSILON * mass;
}

treadle_status integrate_fixed(job *work, domain *over, finding *found) {
  integrand *f = &over->f;
  const treadle_rule kind = work->options.rule;
  int64_t n = work->options.intervals;
  if (n == 0) TRY(choose_default(work, f->dimensions, &n));
  TRY(check_request(work, over, n));

  axis_rule rule, rival_rule;
  grid_task task = {over->lower, over->upper, &rule, .point_seconds = job_cost_seconds(f, 1)}, rival = task;
  rival.rule = &rival_rule;
  const bool needs_rival = !fixed_rule_build(kind, n, &rule);
  if (needs_rival) fixed_rule_build(kind, rival_of(kind, n), &rival_rule);

  const double own_points = grid_points(&task, f->dimensions);
  const double points = own_points + (needs_rival ? grid_points(&rival, f->dimensions) : 0);
  if (points > MOST_POINTS)
    return FAIL(work->context, TREADLE_ERROR_ARGUMENT,
                "N = %" PRId64 " in %d dimensions takes %.2g points, which is too many to count", n, f->dimensions,
                points);
  task.progress_to = rival.progress_from = own_points / points;
  rival.progress_to = 1;
  TRY(job_expect(work, f, points));

  *found = (finding){.value = NAN, .error = INFINITY, .verdict = TREADLE_ESTIMATED};
  TRY(run_pass(work, f, &task, found));
  if (needs_rival && found->verdict == TREADLE_ESTIMATED) TRY(run_pass(work, f, &rival, found));
  if (found->verdict != TREADLE_ESTIMATED) return TREADLE_OK;

  found->value = compensated_value(task.sums.sum);
  found->mass = task.sums.mass;
  double distance = fabs(found->value - compensated_value(needs_rival ? rival.sums.sum : task.sums.coarse_sum));
  if (needs_rival && rival_of(kind, n) > n) distance *= 2; /* the finer rule may keep half the error */
  found->error = distance + rounding_error(over, found->mass);
  return TREADLE_OK;
}
