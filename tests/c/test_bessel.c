/* The Bessel functions, at the edges of their domains and against mpmath at 40 digits. */
#include "formulas.h"

#include "formula/bessel.h"

#include <float.h>
#include <stdio.h>

typedef struct {
  int order;
  double x, first_kind, second_kind;
} reference;

static const reference ORDINARY[] = {
    {0, 5e-324, 1.0, -473.9990734230043},
    {0, 1e-09, 1.0, -13.266645074938387},
    {1, 1e-308, 5e-309, -6.366197723675814e+307},
    {1, 1e-09, 5e-10, -636619772.3675814},
    {3, 1e-100, 2.0833333333333334e-302, -5.0929581789406506e+300},
    {3, 1e-09, 2.0833333333333336e-29, -5.09295817894065e+27},
    {3, 2e-09, 1.6666666666666669e-28, -6.366197723675812e+26},
    {20, 1e-10, 3.919904349624794e-225, -4.0601741495842714e+222},
    {40, 1.8e-227, 0, -INFINITY},
    {40, 1e-07, 0, -INFINITY},
    {40, 1e-05, 1.1146925672870954e-260, -7.138961349641307e+257},
    {1000, 100, 0, -INFINITY},
};

static const reference MODIFIED[] = {
    {0, 1e-300, 1.0, 690.8914594138721},
    {0, 1e-08, 1.0, 18.536612259610777},
    {0, 0.3, 1.022626879351597, 1.3724600605442974},
    {0, 1, 1.2660658777520084, 0.42102443824070834},
    {0, 1.0000001, 1.2660659342679224, 0.4210243780499904},
    {0, 7.5, 268.16131151518937, 0.00024917761635611437},
    {0, 90, 5.139238345508664e+37, 1.0810242556984254e-40},
    {0, 700, 1.5295933476718737e+302, 4.669776431685377e-306},
    {0, 713, 6.705128263670996e+307, 1.045859850764e-311},
    {1, 1e-300, 5e-301, 9.999999999999999e+299},
    {1, 1e-09, 5e-10, 999999999.9999999},
    {1, 2e-09, 1e-09, 499999999.99999994},
    {1, 0.999, 0.5644584118339592, 0.602931276323012},
    {1, 1.5, 0.9816664285779075, 0.2773878004568438},
    {1, 30, 768532038938.957, 2.1677320018915495e-14},
    {2, 1e-150, 1.25e-301, 2e+300},
    {2, 1e-200, 0, INFINITY},
    {2, 0.01, 1.2500104166992188e-05, 19999.50006838941},
    {5, 2, 0.009825679323131702, 9.431049100596468},
    {13, 0.7, 1.9160340792860701e-16, 200443059663538.56},
    {13, 250, 6.7410131332911465e+106, 2.962915739086648e-110},
    {40, 1e-05, 1.1146925672884547e-260, 1.1213854265132927e+258},
    {40, 40, 95753466.317139, 9.230554453606492e-11},
    {150, 1.25, 4.2289511299232005e-294, 7.881901424427238e+290},
    {300, 760, 6.5032127034826596e+302, 9.409876083920918e-307},
    {1000, 100, 0, INFINITY},
    {1000, 400, 2.823892953877576e-250, 1.6439657245629032e+246},
    {1000, 663, 0.018324317321910782, 0.02274185724595472},
    {1000, 1100, 2.664026679735135e+289, 1.2625113194529931e-293},
    {1000, 1199, INFINITY, 0},
};

static test_formula open_bessel(char kind, int order) {
  char text[32];
  snprintf(text, sizeof text, "bessel%c(%d,x)", kind, order);
  return open_formula(text, 0);
}

/* Each order adds a few roundings, of random sign. */
static void check_value(char kind, int order, double x, double expected) {
  test_formula f = open_bessel(kind, order);
  double value = formula_at(f, x, 0), tolerance = (6 + 2 * sqrt(order)) * DBL_EPSILON * fmax(fabs(expected), DBL_MIN);
  bool is_close = isfinite(expected) && expected != 0 && fabs(value - expected) <= tolerance;
  if (!is_close && !same_value(value, expected))
    check_fail(__FILE__, __LINE__, "bessel%c(%d, %g) is %.17g, not %.17g", kind, order, x, value, expected);
  interval bounds = formula_bound(f.evaluator, (interval[]){point(x), REALS});
  CHECK(isnan(expected) ? bounds.maybe_undefined : contains(bounds, expected));
  close_formula(f);
}

static void check_references(const char *kinds, const reference *rows, int count) {
  for (const reference *row = rows; row < rows + count; row++) {
    check_value(kinds[0], row->order, row->x, row->first_kind);
    check_value(kinds[0], row->order, -row->x, row->order % 2 ? -row->first_kind : row->first_kind);
    check_value(kinds[1], row->order, row->x, row->second_kind);
    check_value(kinds[1], row->order, -row->x, NAN);
  }
}

static void values_match_references(void) {
  check_references("jy", ORDINARY, COUNT(ORDINARY));
  check_references("ik", MODIFIED, COUNT(MODIFIED));
}

static void values_at_each_level(void) { at_each_level(values_match_references); }

static void zeros_and_infinities_give_limits(void) {
  const int orders[] = {0, 1, 2, 3, 40, MOST_BESSEL_ORDER};
  for (int i = 0; i < COUNT(orders); i++) {
    int n = orders[i];
    for (int sign = -1; sign <= 1; sign += 2) {
      double zero = copysign(0, sign), parity = n % 2 ? sign : 1;
      check_value('j', n, zero, parity * (n == 0));
      check_value('i', n, zero, parity * (n == 0));
      check_value('y', n, zero, -INFINITY);
      check_value('k', n, zero, INFINITY);
      check_value('j', n, copysign(INFINITY, sign), parity * 0);
      check_value('i', n, copysign(INFINITY, sign), parity * INFINITY);
    }
    check_references("jy", &(reference){n, INFINITY, 0, 0}, 1);
    check_references("ik", &(reference){n, DBL_MAX, INFINITY, 0}, 1);
  }
}

static void other_orders_are_undefined(void) {
  const double orders[] = {-1, 0.5, MOST_BESSEL_ORDER + 1, INFINITY, NAN};
  const char *const texts[] = {"besselj(x,y)", "bessely(x,y)", "besseli(x,y)", "besselk(x,y)"};
  for (int i = 0; i < COUNT(texts); i++) {
    for (int k = 0; k < COUNT(orders); k++) CHECK(isnan(text_at(texts[i], orders[k], 1)));
    CHECK(isnan(text_at(texts[i], 2, NAN)));
  }
}

static outline outline_over(char kind, int order, double lower, double upper) {
  test_formula f = open_bessel(kind, order);
  outline found = formula_outline(f.evaluator, (double[]){lower, 0}, (double[]){upper, 0}, false);
  close_formula(f);
  return found;
}

static void modified_functions_are_gentle_as_exp_is(void) {
  CHECK(outline_over('i', 0, -3, 3).rough == 0 && outline_over('i', 3, 0, 2).rough == 0);
  CHECK(outline_over('k', 0, 1, 5).rough == 0 && outline_over('k', 3, 20, 25).rough == 0);
  CHECK(outline_over('i', 0, 0, 100).rough > 1e42 && outline_over('k', 0, 20, 100).rough > 5e-10);
  CHECK(outline_over('i', 100, 1, 2).rough > 0 && outline_over('k', 100, 1, 2).rough > 0);
  outline at_zero = outline_over('k', 0, 0, 1);
  CHECK(is_at_pole(&at_zero) && !outline_over('i', 1, -1, 1).singular);
}

int main(void) {
  RUN(zeros_and_infinities_give_limits);
  RUN(other_orders_are_undefined);
  RUN(modified_functions_are_gentle_as_exp_is);
  RUN(values_at_each_level);
  return 0;
}
