/* A formula rewritten in the distance t from a point keeps its relative accuracy there, and its values elsewhere. */
#include "formula/recentre.h"
#include "formulas.h"

#include <float.h>
#include <stdlib.h>

static treadle_context *context;

/* Near the centre, the formula is factor * t^power. */
static const struct {
  const char *text;
  double centre, factor;
  int power;
} CASES[] = {{"1-x^2", 1, -2, 1},
             {"sin(x)", M_PI, -1, 1},
             {"1-cos(x)", 2 * M_PI, 0.5, 2},
             {"log(x)", 1, 1, 1},
             {"tan(x)", M_PI_2, -1, -1},
             {"cos(pi*x/2)", 1, -M_PI_2, 1},
             {"exp(x)-e", 1, M_E, 1},
             {"x^2-p", M_SQRT2, 2 * M_SQRT2, 1},
             {"x^3-8", 2, 12, 1},
             {"sqrt(x)-2", 4, 0.25, 1},
             {"1-x^1.5", 1, -1.5, 1},
             {"1/(1/x-0.5)", 2, -4, -1}};

static test_formula recentre(const formula *f, double centre) {
  graph *g = graph_create();
  CHECK(g);
  int root = NO_NODE;
  formula *moved = NULL;
  interval doubt = between(nextafter(centre, -INFINITY), nextafter(centre, INFINITY));
  CHECK_OK(context,
           graph_recentre(context, g, f, (double[]){2}, centre, doubt, graph_input(g, LEAF_VARIABLE, 0), &root));
  CHECK_OK(context, graph_finish(context, g, root, &moved));
  free(g);
  return adopt_formula(moved, NAN);
}

static void check_value(const char *text, test_formula moved, double t, double expected, double share) {
  check_close(__FILE__, __LINE__, text, formula_at(moved, t, 0), expected, share * fabs(expected));
}

static void values_are_right_near_and_far(void) {
  for (int i = 0; i < COUNT(CASES); i++) {
    test_formula f = open_formula(CASES[i].text, 2), moved = recentre(f.parsed, CASES[i].centre);
    for (int side = -1; side <= 1; side += 2) {
      double near = side * 1e-100, far = side * 0.5;
      check_value(CASES[i].text, moved, near, CASES[i].factor * pow(near, CASES[i].power), 8 * DBL_EPSILON);
      check_value(CASES[i].text, moved, far, formula_at(f, CASES[i].centre + far, 0), 1e-14);
    }
    close_formula(moved);
    close_formula(f);
  }
}

static void a_zero_beyond_the_doubt_stays_apart(void) {
  test_formula f = open_formula("1.000000000001-x", 0), moved = recentre(f.parsed, 1);
  CHECK_CLOSE(formula_at(moved, 1e-100, 0), 1.000000000001 - 1, 0);
  close_formula(moved);
  close_formula(f);
}

int main(void) {
  context = cpu_context(1);
  RUN(values_are_right_near_and_far);
  RUN(a_zero_beyond_the_doubt_stays_apart);
  treadle_context_destroy(context);
  return 0;
}
