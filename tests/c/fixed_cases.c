#include "fixed_cases.h"

#include "formulas.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

#define TRAPEZOID TREADLE_RULE_TRAPEZOID
#define MIDPOINT TREADLE_RULE_MIDPOINT
#define SIMPSON TREADLE_RULE_SIMPSON
#define ROMBERG TREADLE_RULE_ROMBERG
#define GAUSS TREADLE_RULE_GAUSS

typedef struct {
  treadle_context *context;
  const char *device;
  int64_t many;
} setting;

treadle_status try_fixed_case(treadle_context *context, const fixed_case *given, treadle_integral_report *report) {
  treadle_range ranges[] = {{.name = "x"}, {.name = "y"}, {.name = "z"}};
  treadle_integral integral = TREADLE_INTEGRAL_INIT;
  for (int v = 0; v < COUNT(ranges) && given->limits[v][0] != given->limits[v][1]; v++, integral.dimensions++)
    ranges[v].lower = given->limits[v][0], ranges[v].upper = given->limits[v][1];
  integral.formula = given->formula;
  integral.ranges = ranges;
  integral.parameter_names = (const char *const[]){"p"};
  integral.parameter_count = 1;
  treadle_integrate_options options = TREADLE_INTEGRATE_OPTIONS_INIT;
  options.rule = given->rule;
  options.intervals = given->n;
  *report = (treadle_integral_report)TREADLE_INTEGRAL_REPORT_INIT;
  return treadle_integrate(context, &integral, (double[]){3}, &options, report);
}

static treadle_integral_report run(const setting *on, const fixed_case *given) {
  treadle_integral_report report;
  CHECK_OK(on->context, try_fixed_case(on->context, given, &report));
  CHECK_CONTAINS(report.device, on->device);
  return report;
}

static void check_within(const fixed_case *given, const treadle_integral_report *report, double expected,
                         double allowed) {
  if (report->verdict == TREADLE_ESTIMATED && isfinite(allowed) && fabs(report->value - expected) <= allowed) return;
  check_fail(__FILE__, __LINE__, "%s by %s with N = %" PRId64 " is %.17g, not within %g of %.17g. %s", given->formula,
             report->method, given->n, report->value, allowed, expected, report->reason);
}

static treadle_integral_report check_value(const setting *on, fixed_case given, double expected) {
  treadle_integral_report report = run(on, &given);
  check_within(&given, &report, expected, 8 * DBL_EPSILON * fabs(expected));
  return report;
}

static void small_rules_give_the_textbook_values(const setting *on) {
  const struct {
    fixed_case given;
    double value;
    int64_t evaluations;
  } cases[] = {
      {{"x^2", TRAPEZOID, 1, {{0, 1}}}, 0.5, 2 + 3},
      {{"x^2", TRAPEZOID, 4, {{0, 1}}}, 11.0 / 32, 5},
      {{"x^2", TRAPEZOID, 3, {{3, 0}}}, -9.5, 4 + 2},
      {{"x^2", MIDPOINT, 1, {{0, 1}}}, 0.25, 1 + 2},
      {{"x^2", MIDPOINT, 4, {{0, 1}}}, 21.0 / 64, 4 + 2},
      {{"x^4", SIMPSON, 2, {{0, 2}}}, 20.0 / 3, 3 + 5},
      {{"x^4", SIMPSON, 3, {{0, 3}}}, 49.5, 4 + 7},
      {{"x^4", SIMPSON, 4, {{0, 4}}}, 616.0 / 3, 5},
      {{"x^4", SIMPSON, 5, {{0, 5}}}, 20.0 / 3 + 619.5, 6 + 3},
      {{"x^4", ROMBERG, 2, {{0, 2}}}, 20.0 / 3, 3},
      {{"x^6", ROMBERG, 4, {{0, 4}}}, 7040.0 / 3, 5},    /* Boole's rule */
      {{"x^4", ROMBERG, 6, {{0, 6}}}, 1556, 7},          /* one halving: Simpson's */
      {{"x^15", ROMBERG, 128, {{0, 1}}}, 1.0 / 16, 129}, /* the highest degree that is exact */
      {{"x^4", GAUSS, 2, {{-1, 1}}}, 2.0 / 9, 2 + 4},
      {{"x^9", GAUSS, 5, {{0, 1}}}, 0.1, 5 + 2},
      {{"x^9", GAUSS, 128, {{0, 1}}}, 0.1, 128 + 64},
      {{"x^9", GAUSS, 129, {{0, 1}}}, 0.1, 130 + 64},
      {{"x^9", GAUSS, 381, {{0, 1}}}, 0.1, 381 + 190},
      {{"x^9", GAUSS, 0, {{0, 1}}}, 0.1, 64 + 32},
      {{"sqrt(p+1)*x", TRAPEZOID, 0, {{1, 2}}}, 3, 1025},
      {{"x^2*y", TRAPEZOID, 4, {{0, 1}, {1, 3}}}, 11.0 / 8, 25},
      {{"x*y^2*z^3", SIMPSON, 7, {{0, 1}, {0, 3}, {0, 2}}}, 18, 512 + 64},
      {{"x*y^2*z^3", ROMBERG, 0, {{0, 1}, {0, 3}, {0, 2}}}, 18, 65 * 65 * 65},
      {{"x*y^2*z^3", GAUSS, 9, {{0, 1}, {0, 3}, {0, 2}}}, 18, 729 + 64},
  };
  for (int i = 0; i < COUNT(cases); i++)
    CHECK_EQUAL(check_value(on, cases[i].given, cases[i].value).evaluations, cases[i].evaluations);
}

/* A point that is dropped or counted twice would show in these closed forms. */
static void every_point_counts_once(const setting *on) {
  const int64_t counts[] = {2, 31, 33, 511, 1026, 2052, 100003, on->many / 61, on->many - 1, on->many};
  for (int i = 0; i < COUNT(counts); i++) {
    int64_t n = counts[i];
    double squared = (double)n * (double)n;
    check_value(on, (fixed_case){"x^2", TRAPEZOID, n, {{0, 1}}}, 1.0 / 3 + 1 / (6 * squared));
    check_value(on, (fixed_case){"x^2", MIDPOINT, n, {{0, 1}}}, 1.0 / 3 - 1 / (12 * squared));
    check_value(on, (fixed_case){"x^3", SIMPSON, n, {{1, 3}}}, 20);
    check_value(on, (fixed_case){"x^3", ROMBERG, n + n % 2, {{1, 3}}}, 20);
    check_value(on, (fixed_case){"x^3", GAUSS, n, {{1, 3}}}, 20);
    check_value(on, (fixed_case){"exp(x)", TRAPEZOID, n, {{0, 1}}},
                expm1(1) * (0.5 / (double)n) / tanh(0.5 / (double)n));
  }
  int64_t side = (int64_t)sqrt((double)on->many);
  check_value(on, (fixed_case){"x^2*y", TRAPEZOID, side, {{0, 1}, {1, 3}}}, 4.0 / 3 + 4 / (6 * (double)(side * side)));
}

static void a_long_formula_is_summed_too(const setting *on) {
  const char *text = "a=x+1; b=a*x+1; c=b*x+1; d=c*x+1; f=d*x+1; g=f*x+1; h=g*x+1; i=h*x+1; j=i*x+1; k=j*x+1;"
                     "l=k*x+1; m=l*x+1; n=m*x+1; o=n*x+1; q=o*x+1; r=q*x+1; r*x+1";
  double expected = 0;
  for (int power = 18; power >= 1; power--) expected += 1.0 / power;
  check_value(on, (fixed_case){text, SIMPSON, on->many / 4, {{0, 1}}}, expected);
}

static void the_estimate_covers_the_error(const setting *on) {
  const struct {
    const char *formula;
    double lower, upper, exact;
  } cases[] = {{"exp(x)", 0, 1, expm1(1)},
               {"sqrt(x)", 0, 1, 2.0 / 3},
               {"sqrt(1-x)", 0, 1, 2.0 / 3},
               {"0.1", 0, 0.7, 0.07},
               {"sin(x)", -2, 2, 0},
               {"sin(x)", 1e9, 1e9 + 1, cos(1e9) - cos(1e9 + 1)},
               {"sqrt(0.1^2-x^2)", -0.1, 0.1, M_PI / 200}}; /* NaN if an end is overshot, or if products fuse */
  const int64_t counts[] = {1, 2, 3, 4, 5, 6, 7, 10, 49, 64, 129, 1001, 1 << 16, on->many / 8};
  for (int i = 0; i < COUNT(cases); i++)
    for (treadle_rule rule = TRAPEZOID; rule <= GAUSS; rule++)
      for (int k = 0; k < COUNT(counts); k++) {
        if ((rule == SIMPSON && counts[k] == 1) || (rule == ROMBERG && counts[k] % 2)) continue;
        fixed_case given = {cases[i].formula, rule, counts[k], {{cases[i].lower, cases[i].upper}}};
        treadle_integral_report report = run(on, &given);
        check_within(&given, &report, cases[i].exact, report.error);
        CHECK(report.error >= DBL_EPSILON * fabs(cases[i].exact));
      }
}

static void the_estimate_is_the_distance_to_half_the_intervals(const setting *on) {
  for (treadle_rule rule = TRAPEZOID; rule <= GAUSS; rule++) {
    fixed_case given = {"sqrt(x+y)", rule, 24, {{0, 1}, {0, 2}}};
    treadle_integral_report fine = run(on, &given);
    given.n /= 2;
    CHECK_CLOSE(fine.error, fabs(fine.value - run(on, &given).value), 1e-13);
  }
}

static void the_ends_and_the_middle_are_hit_exactly(const setting *on) {
  const int64_t counts[] = {2, 6, 98, 1002, on->many - 2};
  for (int i = 0; i < COUNT(counts); i++) {
    double n = (double)counts[i];
    check_value(on, (fixed_case){"(x==0.1)+2*(x==0.7)", TRAPEZOID, counts[i], {{0.1, 0.7}}}, 1.5 * 0.6 / n);
    check_value(on, (fixed_case){"x==0", TRAPEZOID, counts[i], {{-0.7, 0.7}}}, 1.4 / n);
  }
  for (int n = 2; n <= 10; n += 2) {
    CHECK_EQUAL(run(on, &(fixed_case){"sin(x)/x", MIDPOINT, n, {{-1, 1}}}).verdict, TREADLE_ESTIMATED);
    CHECK_EQUAL(run(on, &(fixed_case){"sin(x)/x", GAUSS, n, {{-1, 1}}}).verdict, TREADLE_ESTIMATED);
  }
}

static void the_first_fault_is_reported(const setting *on) {
  const struct {
    fixed_case given;
    const char *reason;
  } cases[] = {{{"1/x", TRAPEZOID, 10, {{0, 1}}}, "the integrand is infinite at x = 0"},
               {{"1/x", SIMPSON, 98, {{-1, 1}}}, "the integrand is infinite at x = 0"},
               {{"1/x", GAUSS, 381, {{-1, 1}}}, "the integrand is infinite at x = 0"},
               {{"sqrt(0.35-x)", ROMBERG, 8, {{0, 1}}}, "the integrand is NaN at x = 0.375"},
               {{"sqrt(0.45-x)", ROMBERG, 8, {{0, 1}}}, "the integrand is NaN at x = 0.5"},
               {{"log(0.625-x)", TRAPEZOID, on->many, {{0, 1}}}, "the integrand is infinite at x = 0.625"},
               {{"1/hypot(hypot(x-1,y-2),z-3)", TRAPEZOID, 8, {{0, 8}, {0, 4}, {2, 4}}},
                "the integrand is infinite at x = 1, y = 2, z = 3"},
               {{"1e308", MIDPOINT, 4, {{0, 8}}}, "the sum overflows"}};
  for (int i = 0; i < COUNT(cases); i++) {
    treadle_integral_report report = run(on, &cases[i].given);
    CHECK_EQUAL(report.verdict, TREADLE_NOT_FINITE);
    CHECK_CONTAINS(cases[i].reason, report.reason);
    CHECK_CONTAINS(report.reason, cases[i].reason);
    CHECK(isnan(report.value) && isinf(report.error));
  }
}

static void runs_give_the_same_bits(const setting *on) {
  fixed_case given = {"sin(1e3*x)", SIMPSON, on->many, {{0, 3}}};
  treadle_integral_report first = run(on, &given), second = run(on, &given);
  CHECK_CLOSE(first.value, second.value, 0);
  CHECK_CLOSE(first.error, second.error, 0);
}

static bool cancel_at_the_third(void *user, const char *stage, double fraction) {
  double *fractions = user;
  CHECK(strcmp(stage, "integrate") == 0 && fraction > fractions[0] && fraction < 1);
  fractions[2] = fractions[1], fractions[1] = fractions[0], fractions[0] = fraction;
  return fractions[2] == 0;
}

static void an_endless_job_can_be_cancelled(const setting *on) {
  double fractions[3] = {0};
  treadle_integral_report report;
  treadle_context_on_progress(on->context, cancel_at_the_third, fractions);
  CHECK_STATUS(on->context, try_fixed_case(on->context, &(fixed_case){"x^2", ROMBERG, 1LL << 52, {{0, 1}}}, &report),
               TREADLE_CANCELLED);
  treadle_context_on_progress(on->context, NULL, NULL);
}

void check_fixed_rules(treadle_context *context, const char *device, int64_t many) {
  const setting on = {context, device, many};
  small_rules_give_the_textbook_values(&on);
  every_point_counts_once(&on);
  a_long_formula_is_summed_too(&on);
  the_estimate_covers_the_error(&on);
  the_estimate_is_the_distance_to_half_the_intervals(&on);
  the_ends_and_the_middle_are_hit_exactly(&on);
  the_first_fault_is_reported(&on);
  runs_give_the_same_bits(&on);
  an_endless_job_can_be_cancelled(&on);
}
