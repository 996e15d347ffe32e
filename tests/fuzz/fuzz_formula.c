/* Formulas: parsed, then evaluated, bounded, differentiated and written as CUDA. */
#include "formula/calculus.h"
#include "formula/emit.h"
#include "harness.h"

#include <stdlib.h>

enum { VARIABLES = 2, POINTS = 3 };

static const formula_names NAMES = {(const char *const[]){"x", "y"}, VARIABLES, (const char *const[]){"p"}, 1};
static const double PARAMETER = 0.75;

/* Each variable's lower end, a point inside, and its upper end. The formula itself can move them anywhere else. */
static const double BOXES[][VARIABLES][POINTS] = {
    {{0, 0.3, 1}, {-2, 0, 3}},
    {{1.5, 1.5001, 1.501}, {-7.25, -7, -6.5}},
    {{-INFINITY, -1e300, 1e-300}, {2, 40, INFINITY}},
};

/* Bounds that may be undefined promise nothing on a pole, and from here a pole cannot be told from another point. */
static void check_box(formula_evaluator *evaluator, const double box[VARIABLES][POINTS]) {
  const double lower[] = {box[0][0], box[1][0]}, upper[] = {box[0][POINTS - 1], box[1][POINTS - 1]};
  interval bounds = formula_bound(evaluator, (interval[]){between(lower[0], upper[0]), between(lower[1], upper[1])});
  CHECK(!isnan(bounds.low) && !isnan(bounds.high));
  double values[POINTS];
  formula_evaluate(evaluator, (const double *const[]){box[0], box[1]}, POINTS, values);
  for (int i = 0; i < POINTS; i++)
    if (!bounds.maybe_undefined && !contains(bounds, values[i]))
      check_fail(__FILE__, __LINE__, "at %g, %g it is %.17g, outside its bounds [%.17g, %.17g]", box[0][i], box[1][i],
                 values[i], bounds.low, bounds.high);
  formula_outline(evaluator, lower, upper, false);
}

static void use_and_destroy(treadle_context *context, formula *f) {
  formula_evaluator *evaluator = NULL;
  CHECK_OK(context, formula_evaluator_create(context, f, &PARAMETER, &evaluator));
  for (size_t i = 0; i < sizeof BOXES / sizeof *BOXES; i++) check_box(evaluator, BOXES[i]);
  formula_evaluator_destroy(evaluator);
  char *source = formula_emit(f);
  CHECK(source);
  CHECK_CONTAINS(source, "compiled_formula");
  free(source);
  formula_destroy(f);
}

void fuzz(treadle_context *context, fuzz_input input) {
  char *text = text_of(input);
  formula *parsed = NULL, *derived = NULL;
  treadle_status status = formula_parse(context, text, &NAMES, &parsed);
  free(text);
  if (!is_accepted(context, status, "column ")) return;
  if (is_accepted(context, formula_differentiate(context, parsed, 0, "x", &derived), " "))
    use_and_destroy(context, derived);
  if (is_accepted(context, formula_stabilise(context, parsed, &derived), " ")) use_and_destroy(context, derived);
  use_and_destroy(context, parsed);
}
