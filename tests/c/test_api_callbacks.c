/* The adaptive method on callbacks, which give it no bounds, through the public API. */
#include "formulas.h"
#include "treadle/integrate.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static treadle_context *context;
static pthread_t caller;

/* The library sees only a callback. Behind it is a formula of x, y, z and p. */
typedef struct {
  test_formula f;
  int64_t points;
  int calls, cancel_at; /* the call to refuse, from 1; 0 for none */
} black_box;

static bool evaluate(void *user, const double *const *variables, const double *parameters, int64_t count,
                     double *values) {
  black_box *box = user;
  CHECK(pthread_equal(pthread_self(), caller));
  CHECK(count > 0 && (box->cancel_at == 0 || box->calls < box->cancel_at));
  formula_set_parameters(box->f.evaluator, parameters);
  formula_evaluate(box->f.evaluator, variables, count, values);
  box->points += count;
  return ++box->calls != box->cancel_at;
}

static black_box open_box(const char *text) {
  const formula_names names = {(const char *const[]){"x", "y", "z"}, 3, USUAL_NAMES.parameters, 1};
  formula *parsed = NULL;
  CHECK_OK(context, formula_parse(context, text, &names, &parsed));
  return (black_box){.f = adopt_formula(parsed, 0)};
}

static treadle_integral integral_of(black_box *box, const treadle_range *ranges, int dimensions) {
  return (treadle_integral){sizeof(treadle_integral), NULL, evaluate, box, ranges, dimensions,
                            USUAL_NAMES.parameters,   1};
}

/* It is limited by work rather than time, so that no verdict depends on the machine. */
static treadle_status run(black_box *box, const treadle_range *ranges, int dimensions,
                          treadle_integral_report *report) {
  treadle_integral integral = integral_of(box, ranges, dimensions);
  treadle_integrate_options options = TREADLE_INTEGRATE_OPTIONS_INIT;
  options.most_seconds = 0;
  options.most_evaluations = 5000000;
  *report = (treadle_integral_report)TREADLE_INTEGRAL_REPORT_INIT;
  return treadle_integrate(context, &integral, (double[]){2}, &options, report);
}

static treadle_integral_report integrate(const char *text, const treadle_range *ranges, int dimensions) {
  black_box box = open_box(text);
  treadle_integral_report report;
  CHECK_OK(context, run(&box, ranges, dimensions, &report));
  CHECK(!report.bounded && strcmp(report.device, "cpu") == 0);
  CHECK_EQUAL(report.evaluations, box.points);
  close_formula(box.f);
  return report;
}

static treadle_integral_report integrate_line(const char *text, double lower, double upper) {
  return integrate(text, &(treadle_range){"x", lower, upper, NULL, NULL}, 1);
}

static void check_converged(const char *text, treadle_integral_report report, double exact, double tolerance) {
  if (report.verdict != TREADLE_CONVERGED) check_fail(__FILE__, __LINE__, "%s: %s", text, report.reason);
  check_close(__FILE__, __LINE__, text, report.value, exact, tolerance * fabs(exact));
  CHECK(report.error <= tolerance * fabs(report.value) && !report.reason[0]);
}

static void lines_converge(void) {
  const struct {
    const char *text;
    double lower, upper, exact;
  } cases[] = {{"exp(p*x)", 0, 1, expm1(2) / 2},
               {"sin(x)", M_PI, 0, -2},
               {"1/x", 3, 3, 0},
               {"x^-0.9", 0, 1, 10},
               {"log(x)/sqrt(x)", 0, 1, -4},
               {"1/sqrt(1-x^2)", -1, 1, M_PI},
               {"log(x-2)", 2, 3, -1},
               {"1/sqrt(abs(x-0.3))", 0, 1, 2 * (sqrt(0.3) + sqrt(0.7))},
               {"exp(x)*(x>0.3)", 0, 1, M_E - exp(0.3)},
               {"exp(-x^2)", -INFINITY, INFINITY, sqrt(M_PI)},
               {"x^-1.5", 1, INFINITY, 2},
               {"exp(x)", -INFINITY, 1, M_E},
               {"sin(x)/x", 0, INFINITY, M_PI_2},
               {"cos(x)/(1+x^2)", 0, INFINITY, M_PI_2 / M_E}};
  for (int i = 0; i < COUNT(cases); i++)
    check_converged(cases[i].text, integrate_line(cases[i].text, cases[i].lower, cases[i].upper), cases[i].exact,
                    1e-10);
}

static void divergent_lines_have_no_value(void) {
  const struct {
    const char *text;
    double lower, upper;
  } cases[] = {{"1/x", 0, 1}, {"x^-1.5", 0, 1}, {"1/x", 1, INFINITY}, {"1/(1-x)", 0, 1}, {"1/(x-0.3)^2", 0, 1}};
  for (int i = 0; i < COUNT(cases); i++) {
    treadle_integral_report report = integrate_line(cases[i].text, cases[i].lower, cases[i].upper);
    check_equal(__FILE__, __LINE__, cases[i].text, report.verdict, TREADLE_DIVERGENT);
    CHECK(isnan(report.value) && report.error == INFINITY && report.reason[0]);
  }
}

static void doubtful_oscillations_do_not_converge(void) {
  const char *const texts[] = {"sin(x)", "sin(x)*(0.1+1/sqrt(x))", "sin(x)*(1+100/x)"};
  for (int i = 0; i < COUNT(texts); i++) {
    treadle_integral_report report = integrate_line(texts[i], 1, INFINITY);
    CHECK_EQUAL(report.verdict, TREADLE_UNRESOLVED);
    CHECK_CONTAINS(report.reason, "may diverge");
  }
}

static void a_jump_beside_a_cut_is_seen(void) {
  CHECK_CLOSE(integrate_line("x>0.5000001", 0, 1).value, 0.4999999, 5e-11);
  CHECK_CLOSE(integrate_line("x>0.018180616237074787", 0, 1).value, 0.981819383762925213, 1e-10);
}

static double place_of(const treadle_integral_report *report, const char *label) {
  const char *found = strstr(report->reason, label);
  CHECK(found);
  return strtod(found + strlen(label), NULL);
}

static void nan_is_reported_with_its_place(void) {
  treadle_integral_report report = integrate_line("sqrt((x-6)*(x-7))", 0, 10);
  CHECK_EQUAL(report.verdict, TREADLE_NOT_FINITE);
  CHECK_CONTAINS(report.reason, "not finite");
  CHECK_CLOSE(place_of(&report, "x = "), 6.5, 0.5);

  report = integrate("sqrt(y-11)", (treadle_range[]){{"x", 2, 3, NULL, NULL}, {"y", 10, 14, NULL, NULL}}, 2);
  CHECK_EQUAL(report.verdict, TREADLE_NOT_FINITE);
  CHECK_CLOSE(place_of(&report, "x = "), 2.5, 0.5);
  CHECK_CLOSE(place_of(&report, "y = "), 10.5, 0.5);
}

static void samples_that_are_all_zero_prove_nothing(void) {
  const treadle_range ranges[] = {{"x", 0, 1, NULL, NULL}, {"y", 0, 1, NULL, NULL}};
  for (int dimensions = 1; dimensions <= 2; dimensions++) {
    treadle_integral_report report = integrate("abs(x-0.3141)<1e-13", ranges, dimensions);
    CHECK(report.verdict > TREADLE_ESTIMATED && report.reason[0]);
  }
}

static void boxes_and_dependent_limits_converge(void) {
  const treadle_range cube[] = {{"x", 0, 1, NULL, NULL}, {"y", 0, 1, NULL, NULL}, {"z", 1, 0, NULL, NULL}};
  const treadle_range plane[] = {{"x", -INFINITY, INFINITY, NULL, NULL}, {"y", 0, INFINITY, NULL, NULL}};
  const treadle_range simplex[] = {{"x", 0, 0, NULL, "p"}, {"y", 0, 0, NULL, "x"}, {"z", 0, 0, "y", "x"}};
  check_converged("square", integrate("1/(1+x*y)", cube, 2), M_PI * M_PI / 12, 1e-6);
  check_converged("singular corner", integrate("1/hypot(x,y)", cube, 2), 2 * asinh(1), 1e-6);
  check_converged("cube", integrate("exp(x+y+z)", cube, 3), -pow(M_E - 1, 3), 1e-6);
  check_converged("half plane", integrate("exp(-x^2-y^2)", plane, 2), M_PI_2, 1e-6);
  check_converged("triangle", integrate("x*y", simplex, 2), 2, 1e-6);
  check_converged("simplex", integrate("z", simplex, 3), 4.0 / 3, 1e-6);
}

static void a_sweep_judges_each_row(void) {
  const double powers[] = {2, -0.5, -1, 0.5, 7};
  black_box box = open_box("x^p");
  const treadle_range range = {"x", 0, 0, NULL, "p+2"};
  treadle_integral integral = integral_of(&box, &range, 1);
  treadle_sweep_row rows[COUNT(powers)];
  treadle_integral_report report = TREADLE_INTEGRAL_REPORT_INIT;
  CHECK_OK(context, treadle_integrate_sweep(context, &integral, powers, COUNT(powers), NULL, rows, &report));
  for (int i = 0; i < COUNT(powers); i++) {
    double p = powers[i], exact = pow(p + 2, p + 1) / (p + 1);
    CHECK_EQUAL(rows[i].verdict, p > -1 ? TREADLE_CONVERGED : TREADLE_DIVERGENT);
    if (p > -1) CHECK_CLOSE(rows[i].value, exact, 1e-10 * exact);
  }
  CHECK_EQUAL(report.verdict, TREADLE_DIVERGENT);
  CHECK_EQUAL(report.evaluations, box.points);
  close_formula(box.f);
}

static bool watch(void *user, const char *stage, double fraction) {
  black_box *counter = user;
  CHECK(pthread_equal(pthread_self(), caller) && strcmp(stage, "integrate") == 0 && fraction <= 1);
  CHECK(counter->cancel_at == 0 || counter->calls < counter->cancel_at);
  return ++counter->calls != counter->cancel_at;
}

/* Refuses calls throughout the run, after each of which no other may come. */
static void check_cancelling(const char *text, const treadle_range *ranges, int dimensions, bool from_progress) {
  black_box box = open_box(text), watcher = {0}, *refuser = from_progress ? &watcher : &box;
  treadle_integral_report report;
  treadle_context_on_progress(context, watch, &watcher);
  CHECK_OK(context, run(&box, ranges, dimensions, &report));
  const int calls = refuser->calls;
  CHECK(calls > 0);
  for (int call = calls; call > 0; call -= 1 + calls / 12) {
    refuser->calls = 0, refuser->cancel_at = call;
    CHECK_STATUS(context, run(&box, ranges, dimensions, &report), TREADLE_CANCELLED);
  }
  treadle_context_on_progress(context, NULL, NULL);
  close_formula(box.f);
}

static void either_callback_can_cancel(void) {
  const treadle_range ranges[] = {{"x", 0, INFINITY, NULL, NULL}, {"y", 0, 1, NULL, NULL}};
  for (int from_progress = 0; from_progress <= 1; from_progress++) {
    check_cancelling("sin(x)/x^1.5", ranges, 1, from_progress);
    check_cancelling("exp(-x)/sqrt(abs(x-0.3))", ranges, 1, from_progress);
    check_cancelling("exp(-x)*sqrt(y)", ranges, 2, from_progress);
  }
}

int main(void) {
  context = cpu_context(3);
  caller = pthread_self();
  RUN(lines_converge);
  RUN(divergent_lines_have_no_value);
  RUN(doubtful_oscillations_do_not_converge);
  RUN(a_jump_beside_a_cut_is_seen);
  RUN(nan_is_reported_with_its_place);
  RUN(samples_that_are_all_zero_prove_nothing);
  RUN(boxes_and_dependent_limits_converge);
  RUN(a_sweep_judges_each_row);
  RUN(either_callback_can_cancel);
  treadle_context_destroy(context);
  return 0;
}
