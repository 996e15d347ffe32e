/* Each rule is exact to its degree, and each of its null rules vanishes below its own degree but not at it. */
#include "formulas.h"
#include "integrate/region_rules.h"

/* By dimension: the degree to which the value is exact, and the first that the axes' null rules see. */
static const int DEGREES[MOST_RULE_DIMENSIONS + 1] = {0, 31, 15, 13, 13, 11, 11, 11, 11, 9, 9};
static int null_degree(int dimensions) { return dimensions == 1 ? 20 : DEGREES[dimensions] - 1; }

enum { MONOMIALS_A_DEGREE = 12 };

static region_rule rules[MOST_RULE_DIMENSIONS + 1];

typedef struct {
  int powers[MOST_RULE_DIMENSIONS];
} monomial;

/* What a column makes of the monomial, less `expected`, in units of its weights' rounding. */
static double miss(const region_rule *rule, int column, const monomial *term, double expected) {
  long double sum = 0, rounding = 0;
  for (int i = 0; i < rule->points; i++) {
    long double product = rule->weights[column * rule->points + i];
    for (int axis = 0; axis < rule->dimensions; axis++)
      for (int k = 0; k < term->powers[axis]; k++) product *= rule->offsets[axis * rule->points + i];
    sum += product;
    rounding += fabsl(product) * DBL_EPSILON;
  }
  return (double)(fabsl(sum - expected) / (rounding + DBL_MIN));
}

static bool gives(const region_rule *rule, int column, const monomial *term, double expected) {
  return miss(rule, column, term, expected) <= 32;
}

static bool is_far_from(const region_rule *rule, int column, const monomial *term, double expected) {
  return miss(rule, column, term, expected) > 1000;
}

static double mean_of(const monomial *term) {
  double mean = 1;
  for (int axis = 0; axis < MOST_RULE_DIMENSIONS; axis++)
    mean *= term->powers[axis] % 2 ? 0 : 1.0 / (term->powers[axis] + 1);
  return mean;
}

/* Its powers are even but for at most one, since symmetry alone deals with the rest. */
static monomial random_monomial(uint64_t *state, int dimensions, int degree) {
  monomial term = {0};
  int axes = 1 + random_below(state, dimensions), first = random_below(state, dimensions);
  for (int left = degree; left > 0; left -= 2)
    term.powers[(first + random_below(state, axes)) % dimensions] += left > 1 ? 2 : 1;
  return term;
}

static void check_monomial(const region_rule *rule, const monomial *term, int degree) {
  int top = null_degree(rule->dimensions);
  CHECK(gives(rule, COLUMN_VALUE, term, mean_of(term)));
  CHECK(gives(rule, COLUMN_CORNER, term, 0));
  if (degree < top - 4) CHECK(gives(rule, COLUMN_LOWEST, term, 0));
  if (degree < top - 2) CHECK(gives(rule, COLUMN_LOWER, term, 0));
  for (int axis = 0; axis < rule->dimensions; axis++)
    if (degree < top || !term->powers[axis]) CHECK(gives(rule, COLUMN_AXES + axis, term, 0));
}

static void rules_are_exact_to_their_degrees(void) {
  uint64_t state = 1;
  for (int dimensions = 1; dimensions <= MOST_RULE_DIMENSIONS; dimensions++)
    for (int degree = 0; degree <= DEGREES[dimensions]; degree++)
      for (int round = 0; round < MONOMIALS_A_DEGREE; round++) {
        monomial term = random_monomial(&state, dimensions, degree);
        check_monomial(&rules[dimensions], &term, degree);
      }
}

static void null_rules_see_their_own_degrees(void) {
  for (int dimensions = 1; dimensions <= MOST_RULE_DIMENSIONS; dimensions++) {
    const region_rule *rule = &rules[dimensions];
    const int columns[] = {COLUMN_AXES, COLUMN_LOWER, COLUMN_LOWEST};
    for (int axis = 0; axis < dimensions; axis++)
      for (int i = 0; i < COUNT(columns); i++) {
        monomial term = {0};
        term.powers[axis] = null_degree(dimensions) - 2 * i;
        CHECK(is_far_from(rule, columns[i] + (i ? 0 : axis), &term, 0));
      }
    monomial beyond = {{DEGREES[dimensions] + 1}};
    CHECK(is_far_from(rule, COLUMN_VALUE, &beyond, mean_of(&beyond)));
  }
}

static void the_corner_sees_a_product_of_all_variables(void) {
  for (int dimensions = 6; dimensions <= MOST_RULE_DIMENSIONS; dimensions++) {
    monomial term = {0};
    for (int axis = 0; axis < dimensions; axis++) term.powers[axis] = 2;
    CHECK(gives(&rules[dimensions], COLUMN_VALUE, &term, 0));
    CHECK(gives(&rules[dimensions], COLUMN_CORNER, &term, mean_of(&term)));
  }
}

/* A face may be singular. */
static void points_lie_inside(void) {
  for (int dimensions = 1; dimensions <= MOST_RULE_DIMENSIONS; dimensions++)
    for (int i = 0; i < dimensions * rules[dimensions].points; i++) CHECK(fabs(rules[dimensions].offsets[i]) < 1);
}

int main(void) {
  treadle_context *context = cpu_context(1);
  for (int dimensions = 1; dimensions <= MOST_RULE_DIMENSIONS; dimensions++)
    CHECK_OK(context, region_rule_create(context, dimensions, false, &rules[dimensions]));
  RUN(points_lie_inside);
  RUN(rules_are_exact_to_their_degrees);
  RUN(null_rules_see_their_own_degrees);
  RUN(the_corner_sees_a_product_of_all_variables);
  for (int dimensions = 1; dimensions <= MOST_RULE_DIMENSIONS; dimensions++) region_rule_release(&rules[dimensions]);
  treadle_context_destroy(context);
  return 0;
}
