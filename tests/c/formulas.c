#include "formulas.h"

#include "formula/bessel.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const formula_names USUAL_NAMES = {(const char *const[]){"x", "y"}, 2, (const char *const[]){"p"}, 1};

test_formula adopt_formula(formula *parsed, double p) {
  treadle_context *context = cpu_context(1);
  test_formula f = {.parsed = parsed};
  CHECK_OK(context, formula_evaluator_create(context, parsed, &p, &f.evaluator));
  treadle_context_destroy(context);
  return f;
}

test_formula open_formula(const char *text, double p) {
  treadle_context *context = cpu_context(1);
  formula *parsed = NULL;
  if (formula_parse(context, text, &USUAL_NAMES, &parsed) != TREADLE_OK)
    check_fail(__FILE__, __LINE__, "%s: %s", text, treadle_context_message(context));
  treadle_context_destroy(context);
  return adopt_formula(parsed, p);
}

void close_formula(test_formula f) {
  formula_evaluator_destroy(f.evaluator);
  formula_destroy(f.parsed);
}

double formula_at(test_formula f, double x, double y) {
  double value = 0;
  formula_evaluate(f.evaluator, (const double *[]){&x, &y}, 1, &value);
  return value;
}

double text_at(const char *text, double x, double y) {
  test_formula f = open_formula(text, 0);
  double value = formula_at(f, x, y);
  close_formula(f);
  return value;
}

bool same_value(double a, double b) { return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b); }

void at_each_level(void (*test)(void)) {
  const char *const levels[] = {"plain", "avx2", "avx512"};
  for (int i = 0; i < COUNT(levels); i++) {
    CHECK(setenv("TREADLE_VECTOR_LEVEL", levels[i], 1) == 0);
    test();
  }
}

static double floored_remainder(double a, double b) {
  double rest = fmod(a, b);
  return (rest < 0 && b > 0) || (rest > 0 && b < 0) ? rest + b : rest;
}

static double truth(double a) { return isnan(a) ? NAN : (double)(a != 0); }

/* Each form's text, in which A, B and C stand for its operands, and its value. Written apart from the library's table.
 * C has no I or K, so those are the library's own, which test_bessel.c judges. */
/* clang-format off */
#define EXACT(FORM) \
  FORM("A+B", a + b) FORM("A-B", a - b) FORM("A*B", (a) * (b)) FORM("A/B", a / b) FORM("-A", -a) \
  FORM("A^2", (a) * (a)) FORM("A^1", a) FORM("A<B", a < b) FORM("A<=B", a <= b) FORM("A>B", a > b) \
  FORM("A>=B", a >= b) FORM("A==B", a == b) FORM("A!=B", a != b) FORM("!A", a == 0) \
  FORM("A&&B", a != 0 ? truth(b) : 0) FORM("A||B", a != 0 ? 1 : truth(b)) FORM("if(A,B,C)", a != 0 ? b : c) \
  FORM("min(A,B)", a < b ? a : b) FORM("max(A,B)", a > b ? a : b) FORM("abs(A)", fabs(a)) FORM("sqrt(A)", sqrt(a)) \
  FORM("sign(A)", (a > 0) - (a < 0)) FORM("floor(A)", floor(a)) FORM("ceil(A)", ceil(a)) FORM("round(A)", round(a)) \
  FORM("mod(A,B)", floored_remainder(a, b))
#define CALL(FORM, name) FORM(#name "(A)", name(a))
#define ROUNDED(FORM) \
  FORM("A^B", pow(a, b)) FORM("A^0", 1) FORM("A^3", pow(a, 3)) FORM("A^7", pow(a, 7)) FORM("A^16", pow(a, 16)) \
  FORM("A^-2", pow(a, -2)) FORM("A**-5", pow(a, -5)) FORM("A^17", pow(a, 17)) FORM("A^-21", pow(a, -21)) \
  FORM("A^40", pow(a, 40)) FORM("A^0.5", pow(a, 0.5)) FORM("A^-1.5", pow(a, -1.5)) \
  FORM("hypot(A,B)", hypot(a, b)) FORM("atan2(A,B)", atan2(a, b)) FORM("gamma(A)", tgamma(a)) \
  FORM("besselj(3,A)", jn(3, a)) FORM("bessely(3,A)", yn(3, a)) FORM("besselj(40,A)", jn(40, a)) \
  FORM("besseli(0,A)", bessel_i(0, a)) FORM("besseli(13,A)", bessel_i(13, a)) \
  FORM("besselk(0,A)", bessel_k(0, a)) FORM("besselk(13,A)", bessel_k(13, a)) \
  FORM("bessely(40,A)", yn(40, a)) CALL(FORM, j0) CALL(FORM, j1) CALL(FORM, y0) CALL(FORM, y1) CALL(FORM, lgamma) \
  CALL(FORM, cbrt) CALL(FORM, exp) CALL(FORM, exp2) CALL(FORM, expm1) CALL(FORM, log) CALL(FORM, log2) \
  CALL(FORM, log10) CALL(FORM, log1p) CALL(FORM, sin) CALL(FORM, cos) CALL(FORM, tan) CALL(FORM, asin) \
  CALL(FORM, acos) CALL(FORM, atan) CALL(FORM, sinh) CALL(FORM, cosh) CALL(FORM, tanh) CALL(FORM, asinh) \
  CALL(FORM, acosh) CALL(FORM, atanh) CALL(FORM, erf) CALL(FORM, erfc)
/* clang-format on */

#define TEXT(text, value) text,
#define VALUE(text, value) (double)(value),
static const char *const FORMS[] = {EXACT(TEXT) ROUNDED(TEXT)};
const int FORM_COUNT = COUNT(FORMS), EXACT_FORMS = COUNT(((const char *[]){EXACT(TEXT)}));

enum { INPUTS = 3, CONSTANT = -1 };

static double form_value(int form, double a, double b, double c) {
  const char *text = FORMS[form];
  bool needs_b = strchr(text, 'B') && !strpbrk(text, "&|C");
  if (isnan(a) || (needs_b && isnan(b))) return NAN;
  return form < EXACT_FORMS ? (double[]){EXACT(VALUE)}[form] : (double[]){ROUNDED(VALUE)}[form - EXACT_FORMS];
}

double reference_value(const sample_formula *sample, const double inputs[3]) {
  double values[COUNT(sample->terms)] = {inputs[0], inputs[1], inputs[2]};
  for (int i = INPUTS; i < sample->count; i++) {
    const sample_term *term = &sample->terms[i];
    double a = values[term->operands[0]], b = values[term->operands[1]], c = values[term->operands[2]];
    values[i] = term->form == CONSTANT ? term->constant : form_value(term->form, a, b, c);
  }
  return values[sample->count - 1];
}

/* As the library computes it: after rounded functions, the reference may differ on what is exactly zero. */
static double term_value(sample_formula sample, int term, const double inputs[3]) {
  sprintf(strrchr(sample.text, ';'), "; t%d", term);
  test_formula f = open_formula(sample.text, inputs[2]);
  double value = formula_at(f, inputs[0], inputs[1]);
  close_formula(f);
  return value;
}

bool meets_pole(const sample_formula *sample, const double inputs[3]) {
  for (int i = INPUTS; i < sample->count; i++) {
    const sample_term *term = &sample->terms[i];
    const char *text = term->form == CONSTANT ? "" : FORMS[term->form];
    bool divides = strchr(text, '/');
    if (!divides && !strpbrk(text, "^*") && strcmp(text, "gamma(A)") != 0) continue;
    if (term_value(*sample, term->operands[divides], inputs) == 0 && isinf(term_value(*sample, i, inputs))) return true;
  }
  return false;
}

static void write_text_of(sample_formula *sample) {
  char *at = sample->text + sprintf(sample->text, "t0=x; t1=y; t2=p");
  for (int i = INPUTS; i < sample->count; i++) {
    const sample_term *term = &sample->terms[i];
    at += sprintf(at, "; t%d=", i);
    if (term->form == CONSTANT) at += sprintf(at, "%.17g", term->constant);
    for (const char *from = term->form == CONSTANT ? "" : FORMS[term->form]; *from; from++)
      at += strchr("ABC", *from) ? sprintf(at, "t%d", term->operands[*from - 'A']) : sprintf(at, "%c", *from);
  }
  sprintf(at, "; t%d", sample->count - 1);
}

sample_formula single_form(int form) {
  sample_formula sample = {.terms[INPUTS] = {.form = form, .operands = {0, 1, 2}}, .count = INPUTS + 1};
  write_text_of(&sample);
  return sample;
}

sample_formula random_formula(uint64_t *state, int forms) {
  sample_formula sample = {.count = INPUTS + 2 + random_below(state, COUNT(sample.terms) - INPUTS - 1)};
  for (int i = INPUTS; i < sample.count; i++) {
    sample_term *term = &sample.terms[i];
    int choices = random_below(state, 3) ? forms : 5; /* plain arithmetic, more often than its share */
    term->form = random_below(state, 6) ? random_below(state, choices) : CONSTANT;
    term->constant = awkward_number(state);
    for (int k = 0; k < 3; k++) term->operands[k] = random_below(state, 3) ? random_below(state, i) : i - 1;
  }
  write_text_of(&sample);
  return sample;
}

double awkward_number(uint64_t *state) {
  static const double LANDMARKS[] = {0,      0,    1,   1,   2,       3,       0.5,          1.4616321449683623,
                                     M_PI_2, M_PI, 171, 710, DBL_MAX, DBL_MIN, DBL_TRUE_MIN, INFINITY};
  switch (random_below(state, 8)) {
  case 0: return random_double(state, -1022, 1023);
  case 1: return random_double(state, -60, 60);
  case 2:
  case 3: return LANDMARKS[random_below(state, COUNT(LANDMARKS))] * (random_below(state, 2) ? 1 : -1);
  default: return random_double(state, -4, 5);
  }
}
