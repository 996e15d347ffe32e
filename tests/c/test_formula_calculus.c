/* Derivatives against finite differences, and stable forms against plain ones. */
#include "formula/calculus.h"
#include "formula/graph.h"
#include "formulas.h"

#include <stdio.h>
#include <stdlib.h>

static treadle_context *context;

static test_formula derivative_of(test_formula f) {
  formula *slope = NULL;
  CHECK_OK(context, formula_differentiate(context, f.parsed, 0, "x", &slope));
  return adopt_formula(slope, 0.5);
}

static test_formula stable_form(const char *text) {
  test_formula plain = open_formula(text, 0.5);
  formula *stable = NULL;
  CHECK_OK(context, formula_stabilise(context, plain.parsed, &stable));
  close_formula(plain);
  return adopt_formula(stable, 0.5);
}

/* Checks `orders` derivatives in turn, by differences of second order from the right, and closes the formula. */
static void check_derivatives(test_formula f, int orders, double x, double y) {
  const double step = 0x1p-17;
  for (int order = 0; order < orders; order++) {
    double estimate =
        (4 * formula_at(f, x + step, y) - formula_at(f, x + 2 * step, y) - 3 * formula_at(f, x, y)) / (2 * step);
    test_formula slope = derivative_of(f);
    CHECK_CLOSE(formula_at(slope, x, y), estimate, 1e-6 * (1 + fabs(estimate)));
    close_formula(f);
    f = slope;
  }
  close_formula(f);
}

/* Of x / 2 + shift, x^2 / 4 and y; or, for a Bessel function, of its order and the first. */
static test_formula single_operation(operation kind, int order) {
  char first[32];
  snprintf(first, sizeof first, "x / 2 + %d", kind == OPERATION_ACOSH);
  const char *const texts[] = {first, "x^2 / 4", "y"};
  graph *g = graph_create();
  CHECK(g);
  int operands[MOST_OPERANDS];
  for (int k = 0; k < MOST_OPERANDS; k++) {
    test_formula operand = open_formula(texts[k], 0);
    operands[k] = graph_import(g, operand.parsed, NULL);
    close_formula(operand);
  }
  if (kind >= OPERATION_BESSEL_J) operands[1] = operands[0], operands[0] = graph_constant(g, order);
  formula *f = NULL;
  CHECK_OK(context, graph_finish(context, g, graph_apply(g, kind, operands), &f));
  free(g);
  return adopt_formula(f, 0);
}

static void every_operation_has_two_derivatives(void) {
  for (operation kind = 0; kind < OPERATION_COUNT; kind++) {
    if (kind == OPERATION_GAMMA || kind == OPERATION_LGAMMA) continue;
    for (int k = 0; k < 3; k++) check_derivatives(single_operation(kind, k), 2, 0.7 + 0.45 * k, 3);
  }
}

static void kinks_are_taken_from_the_right(void) {
  const char *const texts[] = {"max(0, -y*x)",
                               "min(y*x, x/2)",
                               "abs(y*x)",
                               "max(0, abs(y*x - 1) - 1)",
                               "hypot(y*x, 0)",
                               "sqrt(max(0, -x)^3)",
                               "(y*x)^2",
                               "max(x, 0) + log1p(exp(-abs(x))) - y*x",
                               "max(y*x, 0) - abs(x)/2",
                               "if(y*x > 0, y*x, 0) - abs(x)",
                               "if(y*x >= 0, y*x, 0) + min(x, 0)",
                               "x*sign(y*x)",
                               "y*x*(0.9 - (y*x < 0))",
                               "x*floor(y*x) + 3*x*ceil(y*x)",
                               "if(0 < y*x < 1, x, -x)"};
  for (int i = 0; i < COUNT(texts); i++)
    for (int y = -1; y <= 1; y += 2) check_derivatives(open_formula(texts[i], 0), 2, 0, y);
  test_formula f = open_formula("abs(x - y)^1.5", 0), slope = derivative_of(f);
  CHECK(formula_at(slope, 2, 2) == 0);
  close_formula(f), close_formula(slope);
}

static void what_does_not_vary_needs_no_derivative(void) {
  check_derivatives(open_formula("exp(x) + lgamma(y + 1) + gamma(p) + sqrt(y) + besselj(y, x)", 0.5), 2, 1, 0);
  const char *const refused[][2] = {{"lgamma(x + y)", "lgamma() cannot be differentiated, so its argument must not"},
                                    {"besselj(x, y)", "its order must not depend on x"}};
  for (int i = 0; i < COUNT(refused); i++) {
    test_formula f = open_formula(refused[i][0], 0);
    formula *slope = NULL;
    CHECK_STATUS(context, formula_differentiate(context, f.parsed, 0, "x", &slope), TREADLE_ERROR_INPUT);
    CHECK_CONTAINS(treadle_context_message(context), refused[i][1]);
    close_formula(f);
  }
}

static void stable_forms_agree_and_never_overflow(void) {
  const char *const texts[] = {"log(1 + exp(-y*x))",
                               "log1p(exp(x)) - y*x",
                               "log2(e^x + 1)",
                               "log10(exp2(x) + 3*exp(-x) + 2)",
                               "log(cosh(x - y))",
                               "q = 1/(1 + exp(-x)); -y*log(q) - (1 - y)*log(1 - q)",
                               "q = exp(x)/(1 + exp(x)); -y*log(q) - (1 - y)*log(1 - q)"};
  for (int i = 0; i < COUNT(texts); i++) {
    test_formula f = stable_form(texts[i]), slope = derivative_of(f), curvature = derivative_of(slope);
    for (int x = -3; x <= 3; x++) {
      CHECK_CLOSE(formula_at(f, x, 1), text_at(texts[i], x, 1), 1e-14);
      check_derivatives(stable_form(texts[i]), 2, x, 1);
    }
    for (int x = -2000; x <= 2000; x += 4000) {
      CHECK_CLOSE(formula_at(slope, x, 1), formula_at(f, x + 1, 1) - formula_at(f, x, 1), 1e-9);
      CHECK_CLOSE(formula_at(curvature, x, 1), 0, 1e-15);
    }
    close_formula(f), close_formula(slope), close_formula(curvature);
  }
}

/* Results may be leaves, repeat each other, or feed a later one. */
static void joined_results_match_their_parts(void) {
  enum { POINTS = 139 };
  const char *const triples[][3] = {{"exp(x)", "exp(x)*y + 1", "exp(x)"}, {"x*y + 2", "x", "2"}, {"p", "y - x", "x*y"}};
  double x[POINTS], y[POINTS], results[3][POINTS];
  for (int i = 0; i < POINTS; i++) x[i] = 0.01 * i, y[i] = 5 - i;
  for (int t = 0; t < COUNT(triples); t++) {
    test_formula parts[3];
    for (int k = 0; k < 3; k++) parts[k] = open_formula(triples[t][k], 0.5);
    formula *whole = NULL;
    CHECK_OK(context,
             formula_join(context, (const formula *[]){parts[0].parsed, parts[1].parsed, parts[2].parsed}, 3, &whole));
    test_formula joined = adopt_formula(whole, 0.5);
    formula_evaluate_all(joined.evaluator, (const double *[]){x, y}, POINTS,
                         (double *[]){results[0], results[1], results[2]});
    for (int k = 0; k < 3; k++) {
      for (int i = 0; i < POINTS; i++) CHECK(results[k][i] == formula_at(parts[k], x[i], y[i]));
      close_formula(parts[k]);
    }
    close_formula(joined);
  }
}

int main(void) {
  context = cpu_context(1);
  RUN(every_operation_has_two_derivatives);
  RUN(kinks_are_taken_from_the_right);
  RUN(what_does_not_vary_needs_no_derivative);
  RUN(stable_forms_agree_and_never_overflow);
  RUN(joined_results_match_their_parts);
  treadle_context_destroy(context);
  return 0;
}
