/* The interpreter and the simplifier, against a plain evaluator at each vector level. */
#include "formula/graph.h"
#include "formulas.h"

#include <float.h>

enum { POINTS = 333 }; /* several blocks, and a part of a vector */

static void draw_points(uint64_t *state, double *values) {
  for (int i = 0; i < POINTS; i++) values[i] = random_below(state, 30) ? awkward_number(state) : NAN;
}

static bool agrees(double actual, double expected, double tolerance) {
  if (same_value(actual, expected)) return true;
  return tolerance > 0 && isfinite(expected) && fabs(actual - expected) <= tolerance * fmax(fabs(expected), DBL_MIN);
}

static void check_sample(const sample_formula *sample, uint64_t *state, double tolerance) {
  double x[POINTS], y[POINTS], values[POINTS], p = awkward_number(state);
  draw_points(state, x);
  draw_points(state, y);
  test_formula f = open_formula(sample->text, p);
  formula_evaluate(f.evaluator, (const double *[]){x, y}, POINTS, values);
  for (int i = 0; i < POINTS; i++) {
    double expected = reference_value(sample, (double[]){x[i], y[i], p});
    if (!agrees(values[i], expected, tolerance))
      check_fail(__FILE__, __LINE__, "%s at %a, %a, %a is %a, not %a", sample->text, x[i], y[i], p, values[i],
                 expected);
    CHECK(same_value(formula_at(f, x[i], y[i]), values[i])); /* alone, as in a block */
  }
  close_formula(f);
}

static void each_form_matches(void) {
  uint64_t state = 1;
  for (int form = 0; form < FORM_COUNT; form++) {
    sample_formula sample = single_form(form);
    for (int round = 0; round < 4; round++) check_sample(&sample, &state, form < EXACT_FORMS ? 0 : 16 * DBL_EPSILON);
  }
}

static void exact_formulas_match_to_the_bit(void) {
  uint64_t state = 2;
  for (int round = 0; round < 1000; round++) {
    sample_formula sample = random_formula(&state, EXACT_FORMS);
    check_sample(&sample, &state, 0);
  }
}

static void waves_stay_within_one(void) {
  uint64_t state = 6;
  test_formula f = open_formula("max(abs(cos(x)), abs(sin(x+pi/2)))", 0);
  for (int round = 0; round < 100000; round++) CHECK(formula_at(f, random_double(&state, -50, -25), 0) <= 1);
  close_formula(f);
}

static void values_at_each_level(void) {
  at_each_level(waves_stay_within_one);
  at_each_level(each_form_matches);
  at_each_level(exact_formulas_match_to_the_bit);
}

static void simplifying_keeps_nan_and_infinity(void) {
  const char *const undefined_at_infinity[] = {"0*x", "x-x", "x/x", "(x-x)^0", "1^(x-x)", "min(x-x,1)", "if(x-x,1,1)"};
  for (int i = 0; i < COUNT(undefined_at_infinity); i++) CHECK(isnan(text_at(undefined_at_infinity[i], INFINITY, 0)));
  CHECK(same_value(text_at("1/(x+0)", -0.0, 0), INFINITY));
  CHECK(same_value(text_at("1/(x-(-0))", -0.0, 0), INFINITY));
  CHECK(same_value(text_at("x^0.5", -INFINITY, 0), INFINITY));
  CHECK(text_at("x^-2", 1e160, 0) > 0);
  CHECK_CLOSE(text_at("if(x>0, log(x), 7) + (x>0 && log(x)<1) + (x<0 || log(x)<1)", -1, 0), 8, 0);
  CHECK(isnan(text_at("besselj(x,1)", 0.5, 0)) && isnan(text_at("bessely(x,1)", 2e9, 0)));
}

static void simplifying_saves_work(void) {
  const struct {
    const char *text;
    int nodes;
  } cases[] = {{"2*pi+sqrt(2)^3", 1},   {"--(1*x/1-0)^1", 1}, {"if(1<2,x,sin(y))", 1},
               {"unused=exp(y); x", 1}, {"x^8", 4},           {"sin(x*y)+sin(y*x)", 5},
               {"x*x+x^2", 3}};
  for (int i = 0; i < COUNT(cases); i++) {
    test_formula f = open_formula(cases[i].text, 0);
    CHECK_EQUAL(f.parsed->node_count, cases[i].nodes);
    close_formula(f);
  }
}

static void an_unused_variable_needs_no_array(void) {
  test_formula f = open_formula("y+p", 1);
  CHECK(!formula_uses_variable(f.parsed, 0) && formula_uses_variable(f.parsed, 1));
  double y = 2, value = 0;
  formula_evaluate(f.evaluator, (const double *[]){NULL, &y}, 1, &value);
  CHECK_CLOSE(value, 3, 0);
  close_formula(f);
}

static void threads_share_a_formula(void) {
  enum { THREADS = 4, ROUNDS = 20000 };
  test_formula shared = open_formula("x*(p*p+1)+y", 0);
  int wrong = 0;
#pragma omp parallel for num_threads(THREADS) reduction(+ : wrong)
  for (int thread = 0; thread < THREADS; thread++) {
    test_formula own = adopt_formula(shared.parsed, 0);
    for (int round = 0; round < ROUNDS; round++) {
      double p = round;
      formula_set_parameters(own.evaluator, &p);
      wrong += formula_at(own, thread, 0.5) != thread * (p * p + 1) + 0.5;
    }
    formula_evaluator_destroy(own.evaluator);
  }
  CHECK_EQUAL(wrong, 0);
  close_formula(shared);
}

int main(void) {
  RUN(values_at_each_level);
  RUN(simplifying_keeps_nan_and_infinity);
  RUN(simplifying_saves_work);
  RUN(an_unused_variable_needs_no_array);
  RUN(threads_share_a_formula);
  return 0;
}
