#include "formula/shape.h"

#include "formula/enclosures.h"

/* What a rule's points follow well enough for its error estimate to notice anything amiss: an exponent that changes by
 * this much, this many periods, and a distance from a singularity that changes by this factor. */
static const double GENTLE_EXPONENTS = 16, GENTLE_TURNS = 4, GENTLE_RATIO = 16;

static shape shaped(texture kind, double first_slope, double second_slope) {
  shape result = {kind, {first_slope, second_slope}, {1, 1}, 0, false, false};
  return result;
}

static texture steep_if(bool condition) { return condition ? STEEP : GENTLE; }
static texture worse(texture a, texture b) { return a > b ? a : b; }

/* The least magnitude; or the largest, if that is 0. */
static double small(interval a) { return contains(a, 0) ? large(a) : least_magnitude(a); }

double large(interval a) {
  if (!is_unbounded(a)) return magnitude(a);
  return fmax(1, fmax(isinf(a.low) ? 0 : fabs(a.low), isinf(a.high) ? 0 : fabs(a.high)));
}

shape polynomial(double first_slope, double second_slope) { return shaped(GENTLE, first_slope, second_slope); }
shape growing(interval a, double slope) { return shaped(steep_if(!(width(a) <= GENTLE_EXPONENTS)), slope, 0); }

shape waving(interval a) {
  double turns = width(a) / (2 * M_PI);
  shape many = {WAVY, {1, 0}, {1, 1}, turns, true, false};
  return turns <= GENTLE_TURNS ? polynomial(1, 0) : many;
}

shape saturating(interval a, interval result) {
  double nearest = least_magnitude(result);
  return shaped(steep_if(!(width(a) <= GENTLE_EXPONENTS / 2)), 1 - nearest * nearest, 0);
}

shape bending(interval a, int slope_power) {
  double distance = fmax(1, least_magnitude(a));
  return shaped(steep_if(!(width(a) <= GENTLE_RATIO / 2 * distance)),
                1 / (slope_power == 1 ? distance : distance * distance), 0);
}

/* `distance` is the operand less the singular point, or any function of it that vanishes only at such points. */
static texture near_zero(interval distance) {
  return contains(distance, 0) ? SINGULAR
                               : steep_if(!(magnitude(distance) <= GENTLE_RATIO * least_magnitude(distance)));
}

static shape singular_at_zero(interval distance, double rise, double run) {
  shape result = shaped(near_zero(distance), rise, 0);
  result.runs[0] = run;
  return result;
}

shape logarithm_shape(interval a) { return singular_at_zero(a, 1, small(a)); }

shape root_shape(interval a, interval result) {
  shape root = singular_at_zero(a, small(result) / 2, small(a));
  root.is_root = true;
  return root;
}

shape quotient_shape(interval b, interval result) {
  shape quotient = shaped(near_zero(b), 1, large(result));
  quotient.runs[0] = quotient.runs[1] = small(b);
  return quotient;
}

shape power_shape(interval a, interval b, interval result) {
  if (is_point(a) && a.low == 0) return shaped(contains(b, 0) ? SINGULAR : GENTLE, 0, 0);
  interval logarithm = between(log(least_magnitude(a)), log(magnitude(a)));
  shape power = singular_at_zero(a, large(b) * large(result), small(a));
  power.rises[1] = large(result) * large(logarithm);
  power.is_root = b.low > 0 && b.high < 3;
  if (is_point(b) && b.low >= 0 && b.low == floor(b.low)) power.kind = GENTLE;
  power.kind = worse(power.kind, growing(interval_multiply(b, logarithm), 0).kind);
  return power;
}

shape arcsine_shape(interval a, bool is_logarithmic) {
  interval distance = interval_subtract(point(1), interval_square(a));
  return singular_at_zero(distance, 1, is_logarithmic ? small(distance) : sqrt(small(distance)));
}

shape tangent_shape(interval a, interval result) {
  return singular_at_zero(enclose_wave(cos, a, 0), 1 + large(result) * large(result), 1);
}

/* At the origin it is the tip of a cone. */
shape hypot_shape(interval result) { return shaped(near_zero(result), 1, 1); }

shape angle_shape(interval y, interval x) {
  interval radius = enclose_hypot(y, x);
  texture cut = contains(y, 0) && !is_point(y) && x.low < 0 ? SWITCHED : GENTLE;
  return shaped(worse(cut, near_zero(radius)), 1 / small(radius), 1 / small(radius));
}

shape error_function_shape(interval a) {
  double nearest = least_magnitude(a);
  return shaped(steep_if(!(width(a) * (1 + magnitude(a)) <= GENTLE_EXPONENTS)), exp(-nearest * nearest), 0);
}

/* The poles are where sin(pi a) vanishes, for a <= 0. Away from them, the logarithm's slope is about log(a). */
shape gamma_shape(interval a, interval result, bool is_logarithm) {
  interval distance = a.low > 0 ? a : enclose_wave(sin, interval_multiply(point(M_PI), a), 0.25);
  double rate = 1 / small(distance) + log1p(large(a));
  shape near_poles = singular_at_zero(distance, is_logarithm ? rate : rate * large(result), 1);
  if (!is_logarithm) near_poles.kind = worse(near_poles.kind, steep_if(!(width(a) * rate <= GENTLE_EXPONENTS)));
  return near_poles;
}

/* Below its order, J rises as that power. */
shape first_kind_shape(interval order, interval x, interval result) {
  shape wave = waving(x);
  wave.rises[0] /= sqrt(fmax(1, least_magnitude(x)));
  if (magnitude(x) < order.low) wave.rises[0] = fmin(wave.rises[0], large(order) * large(result) / small(x));
  wave.rises[1] = wave.rises[0];
  return wave;
}

shape second_kind_shape(interval order, interval x, interval result) {
  shape far = first_kind_shape(point(0), x, result);
  double slope = far.rises[0] + (1 + large(order)) * large(result) / small(x);
  far.kind = worse(far.kind, near_zero(x));
  far.rises[0] = far.rises[1] = slope;
  return far;
}

/* Like exp(+-x) x^(+-power), where it is largest: at that distance from 0. */
static shape modified_shape(interval x, interval result, double power, double distance) {
  double run = power > 0 ? distance / (distance + power) : 1; /* over which it changes by a factor of e */
  shape form = shaped(steep_if(!(width(x) <= GENTLE_EXPONENTS * run)), large(result), large(result));
  form.runs[0] = form.runs[1] = run;
  return form;
}

shape modified_first_kind_shape(interval order, interval x, interval result) {
  return modified_shape(x, result, large(order), large(x));
}

/* The logarithm at order 0 is no steeper than the pole at order 1. */
shape modified_second_kind_shape(interval order, interval x, interval result) {
  shape form = modified_shape(x, result, fmax(1, large(order)), small(x));
  form.kind = worse(form.kind, near_zero(x));
  return form;
}

shape switching(bool crosses) { return shaped(crosses ? SWITCHED : GENTLE, 1, 1); }

shape kinked(interval a) { return switching(a.low < 0 && a.high > 0); }

shape stepping(interval result) {
  shape steps = switching(!is_point(result));
  steps.turns = width(result) > GENTLE_TURNS ? width(result) : 0;
  return steps;
}

shape choosing(bool takes_first, bool takes_second) {
  return takes_first || takes_second ? polynomial(takes_first, !takes_first) : switching(true);
}

shape wrapping(interval a, interval b) {
  interval periods = interval_divide(a, b);
  shape wraps = stepping(enclose_steps(floor, periods));
  wraps.rises[1] = large(periods);
  wraps.is_periodic = true;
  return wraps;
}
