/* If each tangent keeps below its two neighbours, it keeps below all the probes. */
#include "train/own_loss_probes.h"

#include "base/error.h"

#include <float.h>

/* Of the terms of the test: its own rounding, and that of constants which should make two pieces meet. */
#define TEST_ROUNDING 1e-9

/* A callback may work in float. Or it may form 1 - p from a probability, which loses a digit for every 2.3 of the
 * score, and is a few parts in a hundred wrong just before it fails outright. */
#define CALLBACK_ROUNDING 1e-6
#define WORST_CALLBACK_ROUNDING 0.03

/* How far a probe's numbers may be from the exact ones. */
typedef struct {
  double value, slope;
} probe_doubt;

typedef struct {
  const loss_profile *profile;
  formula_evaluator *value, *slope; /* NULL for a callback */
  double value_at_zero;
} convexity_test;

static double width_at(formula_evaluator *evaluator, double score, double y) {
  const interval box[] = {[SCORE_VARIABLE] = point(score), [LABEL_VARIABLE] = point(y)};
  interval bounds = formula_bound(evaluator, box);
  return bounds.maybe_undefined ? INFINITY : bounds.high - bounds.low;
}

/* A formula's bounds hold whatever cancels inside it. A callback's terms can only be guessed at: they may be as large
 * as its arguments, or as its value at 0, as in f^2 - 2 f y + y^2. */
static probe_doubt doubt_at(const convexity_test *test, const loss_probe *probe) {
  double f = probe->score, y = test->profile->y, steepness = fabs(probe->at.slope);
  if (test->value) return (probe_doubt){width_at(test->value, f, y), width_at(test->slope, f, y)};
  double size = 1 + fabs(test->value_at_zero) + (1 + steepness) * (fabs(f) + fabs(y));
  double share = fmin(WORST_CALLBACK_ROUNDING, CALLBACK_ROUNDING + DBL_EPSILON * exp(fabs(f) * fmax(1, fabs(y))));
  return (probe_doubt){CALLBACK_ROUNDING * size + share * fabs(probe->at.value), CALLBACK_ROUNDING * (1 + steepness)};
}

/* An overflow anywhere makes a comparison false, which gives the loss the benefit of the doubt. */
static bool passes_above(const convexity_test *test, const loss_probe *touched, const loss_probe *other) {
  double run = other->score - touched->score, rise = touched->at.slope * run;
  double size = fabs(touched->at.value) + fabs(rise) + fabs(other->at.value);
  double excess = touched->at.value + rise - other->at.value - TEST_ROUNDING * size - DBL_MIN;
  if (!(excess > 0)) return false;
  probe_doubt here = doubt_at(test, touched), there = doubt_at(test, other);
  return excess > here.value + here.slope * fabs(run) + there.value;
}

static treadle_status check_tangent(treadle_context *context, const convexity_test *test, const loss_probe *touched,
                                    const loss_probe *other) {
  if (!passes_above(test, touched, other)) return TREADLE_OK;
  return FAIL(context, TREADLE_ERROR_INPUT,
              "the loss is not convex%s: at y = %.9g, its tangent plane at f = %.9g lies above it at f = %.9g",
              test->value ? "" : ", or its slopes are wrong", test->profile->y, touched->score, other->score);
}

static treadle_status check_tangents(treadle_context *context, convexity_test *test) {
  const loss_probe *probes = test->profile->probes;
  for (int i = 0; i < test->profile->count; i++)
    if (probes[i].score == 0) test->value_at_zero = probes[i].at.value;
  for (int i = 1; i < test->profile->count; i++) {
    TRY(check_tangent(context, test, &probes[i - 1], &probes[i]));
    TRY(check_tangent(context, test, &probes[i], &probes[i - 1]));
  }
  return TREADLE_OK;
}

treadle_status profile_check_convexity(treadle_context *context, const loss_profile *profile) {
  const own_loss *loss = profile->loss;
  convexity_test test = {.profile = profile};
  if (loss->callback) return check_tangents(context, &test);
  treadle_status status = formula_evaluator_create(context, loss->value, NULL, &test.value);
  if (status == TREADLE_OK) status = formula_evaluator_create(context, loss->slope, NULL, &test.slope);
  if (status == TREADLE_OK) status = check_tangents(context, &test);
  formula_evaluator_destroy(test.value);
  formula_evaluator_destroy(test.slope);
  return status;
}
