/* Bounds must hold every value in their box, and be tight for simple formulas. */
#include "formulas.h"

#include <float.h>

static double random_share(uint64_t *state) { return (double)(random_bits(state) >> 11) * 0x1p-53; }

/* From the whole line down to a single number. */
static interval random_range(uint64_t *state) {
  double a = awkward_number(state), b = awkward_number(state);
  if (random_below(state, 2) && isfinite(a)) b = a + random_double(state, -8, 1) * (random_below(state, 4) ? 1 : 1e-14);
  return between(fmin(a, b), fmax(a, b));
}

static double random_inside(uint64_t *state, interval range) {
  double share = random_share(state), x = awkward_number(state);
  if (random_below(state, 2)) x = share * range.low + (1 - share) * range.high;
  if (random_below(state, 8) == 0) x = round(x);
  return fmin(fmax(x, range.low), range.high);
}

static bool allows(interval bounds, double value) {
  return isnan(value) ? bounds.maybe_undefined : contains(bounds, value);
}

/* Returns how many of the values that it tried were numbers, held by finite bounds. */
static int check_boxes(const sample_formula *sample, uint64_t *state, int boxes) {
  double p = awkward_number(state);
  test_formula f = open_formula(sample->text, p);
  int telling = 0;
  for (int i = 0; i < boxes; i++) {
    interval box[] = {random_range(state), random_range(state)}, bounds = formula_bound(f.evaluator, box);
    CHECK(!isnan(bounds.low) && !isnan(bounds.high));
    for (int k = 0; k < 12; k++) {
      double x = random_inside(state, box[0]), y = random_inside(state, box[1]), value = formula_at(f, x, y);
      if (!allows(bounds, value) && !meets_pole(sample, (double[]){x, y, p}))
        check_fail(__FILE__, __LINE__, "%s at %a, %a, %a is %a, but over [%a, %a] x [%a, %a] it is bounded by [%a, %a]",
                   sample->text, x, y, p, value, box[0].low, box[0].high, box[1].low, box[1].high, bounds.low,
                   bounds.high);
      telling += !isnan(value) && !is_unbounded(bounds);
    }
  }
  close_formula(f);
  return telling;
}

static void forms_and_formulas_are_enclosed(void) {
  uint64_t state = 3;
  for (int form = 0; form < FORM_COUNT; form++) {
    sample_formula sample = single_form(form);
    CHECK(check_boxes(&sample, &state, 400) > 400);
  }
  int telling = 0;
  for (int round = 0; round < 1000; round++) {
    sample_formula sample = random_formula(&state, FORM_COUNT);
    telling += check_boxes(&sample, &state, 8);
  }
  CHECK(telling > 30000);
}

static void enclosures_at_each_level(void) { at_each_level(forms_and_formulas_are_enclosed); }

static interval bound_text(const char *text, interval x, interval y) {
  test_formula f = open_formula(text, 2);
  interval bounds = formula_bound(f.evaluator, (interval[]){x, y});
  close_formula(f);
  return bounds;
}

/* Long double stands in for the exact value. */
static void rounding_is_outward(void) {
  uint64_t state = 4;
  const char *const texts[] = {"x+y", "x-y", "x*y", "x/y", "x^3", "sqrt(abs(x))", "exp(x)", "sin(x)", "erfc(x)"};
  for (int round = 0; round < 500; round++) {
    int reach = round % 2 ? 4 : 1000;
    long double x = random_double(&state, -reach, reach), y = random_double(&state, -reach, reach);
    long double exact[] = {x + y, x - y, x * y, x / y, x * x * x, sqrtl(fabsl(x)), expl(x), sinl(x), erfcl(x)};
    for (int i = 0; i < COUNT(texts); i++) {
      interval bounds = bound_text(texts[i], point((double)x), point((double)y));
      CHECK(bounds.low <= exact[i] && exact[i] <= bounds.high);
    }
  }
}

static void check_end(const char *text, double actual, double expected) {
  if (actual != expected) check_close(__FILE__, __LINE__, text, actual, expected, 1e-13 * fabs(expected));
}

static void simple_bounds_are_tight(void) {
  const struct {
    const char *text;
    double from, to;
    interval expected;
  } cases[] = {{"x^2", -1, 2, {0, 4, false}},
               {"x^3", -1, 2, {-1, 8, false}},
               {"x^p", -3, 2, {0, 9, false}},
               {"sqrt(1-x^2)", -1, 1, {0, 1, false}},
               {"sqrt(x)", -1, 4, {0, 2, true}},
               {"x^1.5", -1, 4, {0, 8, true}},
               {"log(x)", 0, 1, {-INFINITY, 0, false}},
               {"1/x", 0, 2, {0.5, INFINITY, true}},
               {"1/x", -2, 0, {-INFINITY, -0.5, true}},
               {"1/x", -1, 1, {-INFINITY, INFINITY, true}},
               {"1/(1+x^2)", -INFINITY, INFINITY, {0, 1, false}},
               {"exp(-(x-150)^2)", 0, INFINITY, {0, 1, false}},
               {"sin(x)", 0, 2, {0, 1, false}},
               {"sin(x)", 0, INFINITY, {-1, 1, true}},
               {"cos(x)", 1000, 1001, {cos(1001), cos(1000), false}},
               {"tan(x)", -1, 1, {-tan(1), tan(1), false}},
               {"tan(x)", 1, 2, {-INFINITY, INFINITY, true}},
               {"cosh(x)", -1, 2, {1, cosh(2), false}},
               {"gamma(x)", 1, 4, {0.88560319441088870, 6, false}},
               {"gamma(x)", -0.5, -0.5, {-2 * sqrt(M_PI), -2 * sqrt(M_PI), false}},
               {"mod(x,2)", 4.5, 5, {0.5, 1, false}},
               {"floor(x)", -0.5, 2.5, {-1, 2, false}},
               {"0<x<1", 2, 3, {0, 0, false}},
               {"if(x>0,log(x),5)", -2, -1, {5, 5, false}},
               {"log(x)", -2, -1, UNDEFINED}};
  for (int i = 0; i < COUNT(cases); i++) {
    interval bounds = bound_text(cases[i].text, between(cases[i].from, cases[i].to), REALS);
    check_end(cases[i].text, bounds.low, cases[i].expected.low);
    check_end(cases[i].text, bounds.high, cases[i].expected.high);
    CHECK_EQUAL(bounds.maybe_undefined, cases[i].expected.maybe_undefined);
  }
}

/* Bisection needs this of every function. */
static void bounds_shrink_with_the_box(void) {
  const double places[] = {-2.3, 0.4, 1.3};
  for (int form = 0; form < FORM_COUNT; form++) {
    sample_formula sample = single_form(form);
    for (int i = 0; i < COUNT(places); i++) {
      interval bounds = bound_text(sample.text, between(places[i], places[i] + 1e-10), between(0.7, 0.7 + 1e-10));
      if (is_empty(bounds))
        CHECK(isnan(text_at(sample.text, places[i], 0.7)));
      else
        check_close(__FILE__, __LINE__, sample.text, bounds.low, bounds.high, 1e-7 * (1 + fabs(bounds.high)));
    }
  }
}

int main(void) {
  RUN(simple_bounds_are_tight);
  RUN(bounds_shrink_with_the_box);
  RUN(rounding_is_outward);
  RUN(enclosures_at_each_level);
  return 0;
}
