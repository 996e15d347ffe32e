/* Outlines: what they say that samples may miss, where a formula breaks, and how much it is rounded. */
#include "formulas.h"

enum { X_BIT = 1, Y_BIT = 2 };

static outline outline_box(const char *text, interval x, interval y, bool skims_waves) {
  test_formula f = open_formula(text, 2);
  outline found = formula_outline(f.evaluator, (double[]){x.low, y.low}, (double[]){x.high, y.high}, skims_waves);
  close_formula(f);
  return found;
}

static outline outline_over(const char *text, double lower, double upper) {
  return outline_box(text, between(lower, upper), between(0.7, 0.8), false);
}

static void check_smooth(const char *text, outline found) {
  if (found.rough == 0 && !found.switched && !found.singular && !found.breaks) return;
  check_fail(__FILE__, __LINE__, "%s has a roughness of %g, and breaks %u", text, found.rough, found.breaks);
}

static void smooth_formulas_have_no_roughness(void) {
  const char *const texts[] = {"x^3-p*x*y",      "exp(-x^2-y^2)",     "sin(9*x)/(1+x^2)",         "log(x)*sqrt(y)",
                               "gamma(x)*j0(x)", "abs(x-2)+min(x,y)", "if(x<1,exp(x),1/(x-0.35))"};
  for (int i = 0; i < COUNT(texts); i++) check_smooth(texts[i], outline_over(texts[i], 0.3, 0.4));
}

static void every_operation_is_smooth_in_a_small_box(void) {
  for (int form = 0; form < FORM_COUNT; form++) {
    sample_formula sample = single_form(form);
    double x = isnan(text_at(sample.text, 0.3, 0.7)) ? 1.3 : 0.3;
    check_smooth(sample.text, outline_over(sample.text, x, x + 1e-3));
  }
}

static void narrow_features_keep_their_height(void) {
  const struct {
    const char *text;
    double height;
  } cases[] = {{"x+5*exp(-1e12*(x-0.31)^2)", 5},
               {"cos(x)+1e-8*exp(-1e12*(x-0.31)^2)", 1e-8},
               {"1/(1e-6+(x-0.31)^2)", 1e6},
               {"x+3*tanh(1e9*(x-0.31))", 6},
               {"x+2*(x>0.31)", 2},
               {"exp(x)+7*(abs(x-0.31)<1e-12)", 7}};
  for (int i = 0; i < COUNT(cases); i++)
    check_close(__FILE__, __LINE__, cases[i].text, outline_over(cases[i].text, 0, 1).rough, cases[i].height,
                1e-5 * cases[i].height);
  CHECK_EQUAL(outline_over("100*x+exp(-1e12*(y-0.75)^2)", 0, 1).rough_axis, 1);
}

static void breaks_are_named(void) {
  const struct {
    const char *text;
    unsigned breaks;
    bool switched, singular, is_at_pole;
  } cases[] = {{"abs(x-0.3)*y", X_BIT, true, false, false},
               {"x*(y>0.75)", Y_BIT, true, false, false},
               {"floor(2*x)+if(y<0.75,x,1)", X_BIT | Y_BIT, true, false, false},
               {"x<y", 0, true, false, false}, /* a slanting jump belongs to no one axis */
               {"sqrt(x)+y", X_BIT, false, true, false},
               {"log(x)", X_BIT, false, true, true},
               {"tan(2*x)", X_BIT, false, true, true},
               {"1/(x-y)", 0, false, true, true}};
  for (int i = 0; i < COUNT(cases); i++) {
    outline found = outline_over(cases[i].text, 0, 1);
    CHECK_EQUAL(found.breaks, cases[i].breaks);
    CHECK_EQUAL(found.switched, cases[i].switched);
    CHECK_EQUAL(found.singular, cases[i].singular);
    CHECK_EQUAL(is_at_pole(&found), cases[i].is_at_pole);
  }
}

static void many_waves_are_rough_unless_skimmed(void) {
  outline plain = outline_over("sin(200*pi*x)", 0, 1);
  CHECK_CLOSE(plain.rough, 2, 1e-12);
  CHECK_CLOSE(plain.turns, 100, 1e-9);
  CHECK_CLOSE(outline_box("sin(200*pi*x)", between(0, 1), UNIT, true).rough, 0, 0);
  CHECK_CLOSE(outline_box("sin(200*pi*x)+(x>0.3)", between(0, 1), UNIT, true).rough, 1, 1e-12);
}

/* The noise is an estimate, which must be near the worst true error. Long double stands in for exact values. */
static void noise_follows_rounding(void) {
  const char *const texts[] = {"x*x+1", "(x+1e8)-1e8", "1-cos(x/1000)", "sin(x+1e6)"};
  for (int i = 0; i < COUNT(texts); i++) {
    test_formula f = open_formula(texts[i], 0);
    double worst = 0, noise = outline_over(texts[i], 0.5, 0.75).noise;
    for (int k = 0; k <= 999; k++) {
      const long double x = 0.5 + k / 3996.0, exact[] = {x * x + 1, x, 1 - cosl(x / 1000), sinl(x + 1e6L)};
      double error = (double)fabsl(formula_at(f, (double)x, 0) - exact[i]);
      CHECK(error <= 2 * noise);
      worst = fmax(worst, error);
    }
    CHECK(noise <= 16 * worst);
    close_formula(f);
  }
}

int main(void) {
  RUN(smooth_formulas_have_no_roughness);
  RUN(every_operation_is_smooth_in_a_small_box);
  RUN(narrow_features_keep_their_height);
  RUN(breaks_are_named);
  RUN(many_waves_are_rough_unless_skimmed);
  RUN(noise_follows_rounding);
  return 0;
}
