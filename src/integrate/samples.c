/* The trapezoid and Simpson rules over samples.
 *
 * Each interval is integrated by Newton's form of the polynomial through its two ends and then its nearest neighbours.
 * Two terms make the trapezoid rule. Three make Simpson's, if the intervals of a pair share their samples; an odd one
 * at the end looks back. The next terms are what the rule leaves out, and so estimate its error. */
#include "treadle/samples.h"

#include "base/compensated.h"
#include "base/error.h"
#include "base/integers.h"
#include "base/memory.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { TRAPEZOID_TERMS = 2, SIMPSON_TERMS = 3, MOST_TERMS = 6, GAUSS_POINTS = 3 };

/* On [0, 1], and exact for every term. */
static const double GAUSS_NODES[GAUSS_POINTS] = {0.1127016653792583115, 0.5, 0.8872983346207416885};
static const double GAUSS_WEIGHTS[GAUSS_POINTS] = {5.0 / 18, 8.0 / 18, 5.0 / 18};

/* The terms left out approach the true error from either side, so alone they would fall short half the time. */
static const double ERROR_MARGIN = 2;

/* Samples `first` to `last`, among which no x repeats. */
typedef struct {
  int64_t first, last;
} stretch;

typedef struct {
  compensated sum;
  double magnitude, error;
} tally;

static double distance(const treadle_samples *samples, int64_t from, int64_t to) {
  return samples->x ? samples->x[to] - samples->x[from] : (double)(to - from) * samples->step;
}

/* The samples for the interval that starts at `start`, in the order in which they are used. */
static void choose_samples(stretch within, int64_t start, int count, int64_t chosen[MOST_TERMS]) {
  int64_t low = start, high = start + 1;
  chosen[0] = low;
  chosen[1] = high;
  for (int k = 2; k < count; k++) {
    bool looks_ahead = (start - within.first + k) % 2 == 0;
    chosen[k] = low == within.first || (looks_ahead && high < within.last) ? ++high : --low;
  }
}

/* Lengths are in units of the interval, so that no scale of x can overflow a divided difference. */
static void integrate_terms(const treadle_samples *samples, const int64_t *chosen, int count, double *terms) {
  double width = distance(samples, chosen[0], chosen[1]), place[MOST_TERMS], difference[MOST_TERMS];
  for (int k = 0; k < count; k++) {
    place[k] = distance(samples, chosen[0], chosen[k]) / width;
    difference[k] = samples->y[chosen[k]];
  }
  double basis[GAUSS_POINTS] = {GAUSS_WEIGHTS[0], GAUSS_WEIGHTS[1], GAUSS_WEIGHTS[2]};
  for (int k = 1; k < count; k++) {
    for (int j = count - 1; j >= k; j--)
      difference[j] = (difference[j] - difference[j - 1]) / (place[j] - place[j - k]);
    for (int g = 0; g < GAUSS_POINTS; g++) basis[g] *= GAUSS_NODES[g] - place[k - 1];
    terms[k] = width * difference[k] * (basis[0] + basis[1] + basis[2]);
  }
  /* The first two, in the form that does not favour one end. */
  terms[0] = width / 2 * samples->y[chosen[0]];
  terms[1] = width / 2 * samples->y[chosen[1]];
}

static void integrate_stretch(const treadle_samples *samples, stretch within, int rule_terms, tally *total,
                              double *cumulative) {
  int count = (int)least(2 * rule_terms, within.last - within.first + 1), used = (int)least(rule_terms, count);
  int judged_from = (int)least(used, count - 1); /* with no term to spare, Simpson's last must stand for the next */
  if (count == TRAPEZOID_TERMS) total->error = INFINITY;
  double left_out = 0;
  for (int64_t start = within.first; start < within.last; start++) {
    int64_t chosen[MOST_TERMS];
    double terms[MOST_TERMS];
    choose_samples(within, start, count, chosen);
    integrate_terms(samples, chosen, count, terms);
    for (int k = 0; k < used; k++) {
      compensated_add(&total->sum, terms[k]);
      total->magnitude += fabs(terms[k]);
    }
    if (cumulative) cumulative[start + 1] = compensated_value(total->sum);

    /* Simpson's rule owes its order to errors that cancel within a pair. No others are trusted to. */
    for (int k = judged_from; k < count; k++) left_out += terms[k];
    if (rule_terms == SIMPSON_TERMS && (start - within.first) % 2 == 0 && start + 1 < within.last) continue;
    total->error += fabs(left_out);
    left_out = 0;
  }
}

static tally integrate(const treadle_samples *samples, int rule_terms, double *cumulative) {
  tally total = {0};
  for (stretch next = {0, 0}; next.first < samples->count; next.first = ++next.last) {
    while (next.last + 1 < samples->count && distance(samples, next.last, next.last + 1) != 0) next.last++;
    if (cumulative) cumulative[next.first] = compensated_value(total.sum);
    if (next.last > next.first) integrate_stretch(samples, next, rule_terms, &total, cumulative);
  }
  return total;
}

static treadle_status check_places(treadle_context *context, const double *x, int64_t count) {
  bool has_risen = false, has_fallen = false;
  for (int64_t i = 0; i < count; i++) {
    if (!isfinite(x[i])) return FAIL(context, TREADLE_ERROR_INPUT, "sample %" PRId64 ": x is not finite", i + 1);
    if (i == 0) continue;
    has_risen |= x[i] > x[i - 1];
    has_fallen |= x[i] < x[i - 1];
    if (has_risen && has_fallen)
      return FAIL(context, TREADLE_ERROR_INPUT,
                  "sample %" PRId64 ": x turns back, from %.15g to %.15g: sort the samples", i + 1, x[i - 1], x[i]);
  }
  return TREADLE_OK;
}

static treadle_status check(treadle_context *context, const treadle_samples *samples, treadle_rule rule) {
  if (rule != TREADLE_RULE_TRAPEZOID && rule != TREADLE_RULE_SIMPSON)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "samples take the trapezoid or the Simpson rule");
  if (samples->count < 1 || !samples->y) return FAIL(context, TREADLE_ERROR_ARGUMENT, "there are no samples");
  if (samples->x) return check_places(context, samples->x, samples->count);
  if (!isfinite(samples->step) || samples->step == 0)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the step must be finite and not 0");
  return TREADLE_OK;
}

static void judge(const treadle_samples *samples, treadle_integral_report *report) {
  int64_t bad = 0;
  while (bad < samples->count && isfinite(samples->y[bad])) bad++;
  if (bad < samples->count)
    snprintf(report->reason, sizeof report->reason, "sample %" PRId64 ": y is not finite", bad + 1);
  else if (!isfinite(report->value))
    snprintf(report->reason, sizeof report->reason, "the sum is too large for a double");
  report->verdict = report->reason[0] ? TREADLE_NOT_FINITE : TREADLE_ESTIMATED;
  if (report->reason[0]) report->value = NAN;
  if (report->reason[0] || isnan(report->error)) report->error = INFINITY;
}

treadle_status treadle_integrate_samples(treadle_context *context, const treadle_samples *samples, treadle_rule rule,
                                         double *cumulative, treadle_integral_report *report) {
  treadle_samples given = TREADLE_SAMPLES_INIT;
  copy_versioned(&given, samples);
  TRY(check(context, &given, rule));
  bool is_simpson = rule == TREADLE_RULE_SIMPSON;
  tally total = integrate(&given, is_simpson ? SIMPSON_TERMS : TRAPEZOID_TERMS, cumulative);

  treadle_integral_report found = {.size = sizeof found,
                                   .value = compensated_value(total.sum),
                                   .error = ERROR_MARGIN * (total.error + DBL_EPSILON * total.magnitude),
                                   .evaluations = given.count,
                                   .device = "cpu"};
  snprintf(found.method, sizeof found.method, "%s", is_simpson ? "simpson" : "trapezoid");
  judge(&given, &found);
  copy_versioned(report, &found);
  return TREADLE_OK;
}
