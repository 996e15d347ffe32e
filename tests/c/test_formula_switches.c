/* The list of kinks and jumps. */
#include "formulas.h"

typedef struct {
  const char *expression;
  formula_switch description;
} expected_switch;

static const formula_switch KINK = {SWITCH_AT_ZERO, false}, JUMP = {SWITCH_AT_ZERO, true};

static void check_switches(const char *text, int count, const expected_switch *expected) {
  const double x = 0.375, y = -2.25, p = 3;
  treadle_context *context = cpu_context(1);
  test_formula f = open_formula(text, p);
  CHECK_EQUAL(formula_switch_count(f.parsed), count);
  for (int i = 0; i < count; i++) {
    CHECK_EQUAL(formula_switch_at(f.parsed, i).place, expected[i].description.place);
    CHECK_EQUAL(formula_switch_at(f.parsed, i).jumps, expected[i].description.jumps);
    formula *expression = NULL;
    CHECK_OK(context, formula_switch_expression(context, f.parsed, i, &expression));
    test_formula found = adopt_formula(expression, p), wanted = open_formula(expected[i].expression, p);
    CHECK_CLOSE(formula_at(found, x, y), formula_at(wanted, x, y), 0);
    close_formula(found);
    close_formula(wanted);
  }
  close_formula(f);
  treadle_context_destroy(context);
}

static void each_kind_is_found(void) {
  check_switches("exp(2*abs(x-p))", 1, (expected_switch[]){{"x-p", KINK}});
  check_switches("max(x*y,0.2)+min(x,y)", 2, (expected_switch[]){{"x*y-0.2", KINK}, {"x-y", KINK}});
  check_switches("0<x<=1", 2, (expected_switch[]){{"x", JUMP}, {"x-1", JUMP}});
  check_switches("if(x+y,1,2)*sign(y)", 2, (expected_switch[]){{"x+y", JUMP}, {"y", JUMP}});
  check_switches("floor(exp(x))", 1, (expected_switch[]){{"exp(x)", {SWITCH_AT_INTEGERS, true}}});
  check_switches("mod(x,p)", 1, (expected_switch[]){{"x/p", {SWITCH_AT_INTEGERS, true}}});
  check_switches("round(y)", 1, (expected_switch[]){{"y", {SWITCH_AT_HALVES, true}}});
}

static void inner_switches_come_first(void) {
  check_switches("abs(x)+abs(y)<1", 3, (expected_switch[]){{"x", KINK}, {"y", KINK}, {"abs(x)+abs(y)-1", JUMP}});
}

static void none_is_repeated_or_idle(void) {
  check_switches("(x<1)*y+(x>1)+max(1,x)", 1, (expected_switch[]){{"x-1", JUMP}});
  check_switches("abs(x)*(x>0)", 1, (expected_switch[]){{"x", JUMP}});
  check_switches("if(!(x<1) || p>0,x,y)", 1, (expected_switch[]){{"x-1", JUMP}});
  check_switches("unused=abs(y); sin(x)*floor(p)+max(x,x)", 0, NULL);
}

int main(void) {
  RUN(each_kind_is_found);
  RUN(inner_switches_come_first);
  RUN(none_is_repeated_or_idle);
  return 0;
}
