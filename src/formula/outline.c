#include "formula/outline.h"

#include "formula/shape.h"

#include <float.h>

/* Bounds on a library function are this wide, relative to its value, even where it is constant. */
static const double SLACK_OF_BOUNDS = 128 * DBL_EPSILON;
static const double ROUNDING = DBL_EPSILON / 2;

static double magnified(const shape *form, int operand, double change) {
  return form->rises[operand] > 0 && change > 0 ? form->rises[operand] * (change / form->runs[operand]) : 0;
}

static unsigned if_alone(unsigned variables) { return variables & (variables - 1) ? 0 : variables; }
static double slower(double a, double b) { return a > 0 && b > 0 ? fmin(a, b) : a + b; }

static outline plain_outline(interval range) {
  outline result = {range, 0, 0, 0, 0, 0, 0, 0, 0, false, false};
  return result;
}

outline outline_constant(double value) { return plain_outline(point(value)); }

outline outline_variable(int variable, double low, double high) {
  outline result = plain_outline(between(low, high));
  result.noise = ROUNDING * magnitude(result.range);
  result.reach = high - low;
  result.axis = result.rough_axis = variable;
  result.variables = 1U << variable;
  return result;
}

/* Over a wide range, the steepest slope and the largest error come at different places, and their product means
 * nothing. */
static double passed_noise(const outline *result, const outline *operand, const shape *form, int position) {
  double noise = magnified(form, position, operand->noise);
  if (form->kind != STEEP && form->kind != SINGULAR) return noise;
  double spread = is_unbounded(operand->range) ? large(operand->range) : width(operand->range);
  return fmin(noise, 2 * large(result->range) * (operand->noise / spread));
}

static CALLED void inherit(outline *result, const outline *operand, const shape *form, int position) {
  double rough = magnified(form, position, operand->rough), reach = magnified(form, position, operand->reach);
  if (rough > result->rough) result->rough_axis = operand->rough_axis;
  if (reach > result->reach || !result->variables) {
    result->axis = operand->axis;
    result->reach = reach;
  }
  result->rough += rough;
  result->noise += passed_noise(result, operand, form, position);
  result->turns = slower(result->turns, operand->turns);
  result->variables |= operand->variables;
  result->breaks |= operand->breaks;
  result->switched |= operand->switched;
  result->singular |= operand->singular;
}

/* A root of several variables, as in a ball's limits, is left to the samples: they see its cusp, whereas its bounds
 * would call for regions without number along a curved edge. */
static void roughen(outline *result, const shape *form) {
  texture kind = form->kind;
  if (kind >= SWITCHED) result->breaks |= if_alone(result->variables);
  result->switched |= kind == SWITCHED;
  result->singular |= kind == SINGULAR;
  double height = width(result->range);
  if (kind == GENTLE || is_at_pole(result) || (form->is_root && !if_alone(result->variables))) return;
  if (!(result->rough > height / 2)) result->rough_axis = result->axis;
  result->rough = height;
}

/* Nothing exceeds the range's own width. A value that has overflowed is all noise. */
static outline settled(outline result) {
  double height = is_empty(result.range) ? 0 : width(result.range), size = large(result.range);
  result.noise += ROUNDING * size + DBL_MIN;
  if (least_magnitude(result.range) > DBL_MAX / 2) result.noise = INFINITY;
  if (result.rough <= SLACK_OF_BOUNDS * size + DBL_MIN) result.rough = 0;
  result.rough = fmin(result.rough, height);
  result.noise = fmin(result.noise, fmax(height, ROUNDING * size));
  result.reach = fmin(result.reach, 2 * size);
  return result;
}

CALLED outline outline_apply(interval range, shape form, const outline *a, const outline *b, bool skims_waves) {
  outline result = plain_outline(range);
  if (is_point(range) && !range.maybe_undefined && range.low == floor(range.low)) return result; /* as a step is */
  inherit(&result, a, &form, 0);
  if (b) inherit(&result, b, &form, 1);

  /* Past an overflow the values are lost, and no smaller box would bring them back. */
  bool is_lost = isinf(a->noise) || (b && isinf(b->noise));
  if (is_lost) result.noise = INFINITY;
  result.turns = slower(result.turns, form.turns);
  if (skims_waves && form.turns > 0 && form.kind != SINGULAR) {
    if (form.is_periodic) result.variables = 0;
  } else if (is_lost) {
    result.rough = is_unbounded(range) && form.kind != GENTLE ? 0 : result.rough;
  } else if (result.variables) {
    roughen(&result, &form);
  }
  if (least_magnitude(range) > DBL_MAX / 2) result.rough = 0;
  return settled(result);
}

outline outline_choose(interval range, const outline *condition, const outline *then, const outline *otherwise) {
  if (!contains(condition->range, 0) || is_point(condition->range)) {
    outline taken = contains(condition->range, 0) ? *otherwise : *then;
    taken.range = range;
    return taken;
  }
  outline result = plain_outline(range);
  shape branches = polynomial(1, 0);
  inherit(&result, then, &branches, 0);
  inherit(&result, otherwise, &branches, 0);
  inherit(&result, condition, &branches, 1);
  result.breaks |= if_alone(condition->variables);
  result.switched = true;
  result.rough = width(range);
  result.rough_axis = result.axis = condition->axis;
  result.reach = large(range);
  return settled(result);
}
