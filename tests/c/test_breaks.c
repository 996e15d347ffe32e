/* Finding a formula's kinks, jumps and singularities from its bounds. */
#include "formulas.h"
#include "integrate/breaks.h"

#include <stdlib.h>

static treadle_context *context;

/* The other variable runs from 0 to 1. */
static break_list search(const char *text, int axis, double lower, double upper, int most) {
  integrand f = {.dimensions = 2, .parameter_count = 1, .parameters = (double[]){0.7}};
  f.coordinates = calloc(2, sizeof(formula *));
  CHECK(f.coordinates);
  for (int v = 0; v < 2; v++)
    CHECK_OK(context, formula_parse(context, USUAL_NAMES.variables[v], &USUAL_NAMES, &f.coordinates[v]));
  CHECK_OK(context, formula_parse(context, text, &USUAL_NAMES, &f.weighted));
  CHECK_OK(context, integrand_prepare(context, &f, 1));
  double box[] = {0, 0, 1, 1};
  box[axis] = lower, box[2 + axis] = upper;
  break_list breaks = {0};
  CHECK_OK(context, find_breaks(&(job){.context = context}, &f, box, axis, most, &breaks));
  integrand_release(&f);
  return breaks;
}

static void each_break_is_found_in_order(void) {
  const struct {
    const char *text;
    int axis;
    double lower, upper;
    bool are_singular;
    int count;
    double places[3];
  } cases[] = {{"exp(x)/(1+x^2)", 0, -5, 5, false, 0, {0}},
               {"x<y", 0, 0, 1, false, 0, {0}},
               {"abs(x)", 0, -1, 2, false, 1, {0}},
               {"(x>p)+abs(x-0.2)", 0, 0, 1, false, 2, {0.2, 0.7}},
               {"(x>p)+abs(y-0.2)", 1, 0, 1, false, 1, {0.2}},
               {"floor(x)", 0, 0.5, 3.5, false, 3, {1, 2, 3}},
               {"max(x^2,2)", 0, -3, 3, false, 2, {-M_SQRT2, M_SQRT2}},
               {"x>1e-200", 0, -1, 1, false, 1, {1e-200}},
               {"x>1e200", 0, -INFINITY, INFINITY, false, 1, {1e200}},
               {"1/sqrt(1-x^2)", 0, -1, 1, true, 2, {-1, 1}},
               {"1/sin(x)", 0, 1, M_PI, true, 1, {M_PI}},
               {"tan(x)", 0, 0, 5, true, 2, {M_PI_2, 3 * M_PI_2}}};
  for (int i = 0; i < COUNT(cases); i++) {
    break_list breaks = search(cases[i].text, cases[i].axis, cases[i].lower, cases[i].upper, 100);
    check_equal(__FILE__, __LINE__, cases[i].text, breaks.count, cases[i].count);
    for (int k = 0; k < breaks.count; k++) {
      const break_point *found = &breaks.points[k];
      double place = cases[i].places[k];
      CHECK(found->first <= place && place <= found->last);
      CHECK_CLOSE(break_place(found, cases[i].lower, cases[i].upper), place, 1e-14 * fabs(place));
      CHECK_EQUAL(found->is_singular, cases[i].are_singular);
    }
    free(breaks.points);
  }
}

static void the_search_is_limited(void) {
  break_list many = search("floor(x)", 0, 0.5, 1e9, 20), loose = search("abs(x-x)", 0, 1, 2, 20);
  CHECK_EQUAL(many.count, 20);
  CHECK_EQUAL(loose.count, 0);
  free(many.points);
  free(loose.points);
}

static void an_added_break_replaces_those_it_overlaps(void) {
  break_list breaks = {0};
  for (int i = 20; i > 0; i--) CHECK_OK(context, add_break(context, &breaks, (break_point){i, i + 0.25, false}));
  CHECK_OK(context, add_break(context, &breaks, (break_point){2.25, 4, true}));
  CHECK_EQUAL(breaks.count, 18);
  for (int i = 0; i < breaks.count; i++) {
    CHECK_CLOSE(breaks.points[i].first, i == 0 ? 1 : i == 1 ? 2.25 : i + 3, 0);
    CHECK_EQUAL(breaks.points[i].is_singular, i == 1);
  }
  free(breaks.points);
}

int main(void) {
  context = cpu_context(1);
  RUN(each_break_is_found_in_order);
  RUN(the_search_is_limited);
  RUN(an_added_break_replaces_those_it_overlaps);
  treadle_context_destroy(context);
  return 0;
}
