/* Formulas: parsed once, then evaluated at many points or bounded over boxes.
 *
 *   formula    = { name "=" either ";" } either [ ";" ]
 *   either     = both { "||" both }
 *   both       = comparison { "&&" comparison }
 *   comparison = sum { ( "<" | "<=" | ">" | ">=" | "==" | "!=" ) sum }      0 < x < 1 is 0 < x && x < 1
 *   sum        = product { ( "+" | "-" ) product }
 *   product    = unary { ( "*" | "/" ) unary }
 *   unary      = ( "-" | "+" | "!" ) unary | power                          -x^2 is -(x^2)
 *   power      = primary [ ( "^" | "**" ) unary ]                           a^b^c is a^(b^c)
 *   primary    = number | name | name "(" either { "," either } ")" | "(" either ")"
 *
 * A number is decimal, such as 2, .5 or 1e-3. A name is a letter or "_", then letters, digits or "_". The built-in
 * names are pi, e, inf and the functions of operations.inc; a variable, parameter or definition hides one of them.
 *
 * Arithmetic is IEEE double. True is 1, false is 0, and any number but 0 counts as true. An operation on NaN gives NaN,
 * even a comparison, min, max or NaN^0, so that an undefined value is never lost. Only a side that is not taken may be
 * undefined: a branch of if(condition, then, otherwise), or the right of && or || when the left decides.
 *
 * A formula never changes, so threads may share one. Each evaluates it through an evaluator of its own. */
#ifndef TREADLE_FORMULA_FORMULA_H
#define TREADLE_FORMULA_FORMULA_H

#include "formula/outline.h"
#include "treadle/context.h"

#include <stdint.h>

/* Limits that keep the parser's stack and time small, whatever the text. */
enum {
  FORMULA_MOST_BYTES = 1 << 16,
  FORMULA_MOST_DEPTH = 200,  /* of brackets, signs and powers inside one another */
  FORMULA_MOST_NODES = 8192, /* distinct numbers, names and operations */
  FORMULA_MOST_NAMES = 1024  /* variables, parameters and definitions */
};

enum { FORMULA_MOST_RESULTS = 3 };

typedef struct formula formula;
typedef struct formula_evaluator formula_evaluator;

/* A variable has a value at each point. A parameter has one for all, so what depends on it alone is computed once. */
typedef struct {
  const char *const *variables;
  int variable_count;
  const char *const *parameters;
  int parameter_count;
} formula_names;

/* A fault in the text gives TREADLE_ERROR_INPUT and "column N: cause". `names` need not outlive the call. */
treadle_status formula_parse(treadle_context *context, const char *text, const formula_names *names, formula **result);
void formula_destroy(formula *f);

/* One formula with the results of `count` others, which computes what they share once. It serves only
 * formula_evaluate_all() and compiled kernels. */
treadle_status formula_join(treadle_context *context, const formula *const *parts, int count, formula **result);

bool formula_uses_variable(const formula *f, int variable);

/* Whether it compares, rounds or wraps anything that varies. */
bool formula_may_jump(const formula *f);

/* The work of evaluating it at one point, in units of one addition. */
double formula_cost(const formula *f);

/* The value of a formula that uses no variable. */
double formula_scalar(const formula *f, const double *parameters);

/* The formula must outlive the evaluator. `parameters` may be NULL if it has none. */
treadle_status formula_evaluator_create(treadle_context *context, const formula *f, const double *parameters,
                                        formula_evaluator **result);
void formula_evaluator_destroy(formula_evaluator *evaluator);

/* The next five neither allocate nor fail. */
void formula_set_parameters(formula_evaluator *evaluator, const double *parameters);

/* values[i] is the value where each variable v is variables[v][i]; `values` must not overlap those arrays. The array of
 * an unused variable may be NULL. At a given vector level, the bits depend on the point alone, not on `i` or `count`.
 */
void formula_evaluate(formula_evaluator *evaluator, const double *const *variables, int64_t count, double *values);

/* Likewise, with an array for each result of a joined formula. */
void formula_evaluate_all(formula_evaluator *evaluator, const double *const *variables, int64_t count,
                          double *const *results);

/* Encloses the values, both exact and as any vector level computes them, where each variable v lies in box[v].
 * A part without variables counts as the double that it evaluates to. A point exactly on a pole, as 0 is for 1/x,
 * counts as undefined, since its infinity has the sign of a zero: so 1/x over [0, 1] is [1, inf], maybe undefined. */
interval formula_bound(formula_evaluator *evaluator, const interval *box);

/* See outline.h. The formula has at most MOST_OUTLINE_VARIABLES, and variable v runs from lower[v] to upper[v]. */
outline formula_outline(formula_evaluator *evaluator, const double *lower, const double *upper, bool skims_waves);

#endif
