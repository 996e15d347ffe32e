/* For the tests of formulas: short ways to use one, and random ones with a plain evaluator as their judge. */
#ifndef TREADLE_TESTS_FORMULAS_H
#define TREADLE_TESTS_FORMULAS_H

#include "files.h"
#include "formula/formula.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* The variables x and y, and the parameter p. */
extern const formula_names USUAL_NAMES;

typedef struct {
  formula *parsed;
  formula_evaluator *evaluator;
} test_formula;

test_formula open_formula(const char *text, double p);
test_formula adopt_formula(formula *parsed, double p);
void close_formula(test_formula f);
double formula_at(test_formula f, double x, double y);
double text_at(const char *text, double x, double y);

/* Equal, with zeros of one sign, or both NaN. */
bool same_value(double a, double b);

/* Runs a test with the vector level capped at each in turn. */
void at_each_level(void (*test)(void));

/* A form is an operation as it is written. The first EXACT_FORMS must be computed to the last bit. */
extern const int FORM_COUNT, EXACT_FORMS;

typedef struct {
  int form, operands[3];
  double constant;
} sample_term;

/* The text defines each term from those before it, starting with x, y and p. */
typedef struct {
  char text[1024];
  sample_term terms[16];
  int count;
} sample_formula;

/* One form, of x, y and p in that order. */
sample_formula single_form(int form);
sample_formula random_formula(uint64_t *state, int forms);

double reference_value(const sample_formula *sample, const double inputs[3]);

/* Whether some term is infinite because an operand is zero, as 1/0 and gamma(0) are. */
bool meets_pole(const sample_formula *sample, const double inputs[3]);

/* Mostly of modest size, but often huge, tiny, infinite, or a value at which some function turns or ends. Never NaN. */
double awkward_number(uint64_t *state);

#endif
