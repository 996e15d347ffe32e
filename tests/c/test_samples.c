/* What the command cannot reach of the rules over samples. tests/python/test_integrate_samples.py has SciPy judge. */
#include "files.h"
#include "treadle/samples.h"

#include <math.h>
#include <stdlib.h>

static treadle_context *context;

static treadle_samples samples_of(int64_t count, const double *y, const double *x, double step) {
  return (treadle_samples){sizeof(treadle_samples), count, y, x, step};
}

static treadle_integral_report integrate(treadle_samples samples, treadle_rule rule) {
  treadle_integral_report report = TREADLE_INTEGRAL_REPORT_INIT;
  CHECK_OK(context, treadle_integrate_samples(context, &samples, rule, NULL, &report));
  return report;
}

static void check_refused(treadle_samples samples, treadle_rule rule, treadle_status status, const char *cause) {
  CHECK_STATUS(context, treadle_integrate_samples(context, &samples, rule, NULL, NULL), status);
  CHECK_CONTAINS(treadle_context_message(context), cause);
}

static void a_long_sum_loses_nothing(void) {
  enum { INTERVALS = 1 << 21 };
  double *y = malloc((INTERVALS + 1) * sizeof *y);
  CHECK(y);
  for (int i = 0; i <= INTERVALS; i++) y[i] = 0.1;
  CHECK_CLOSE(integrate(samples_of(INTERVALS + 1, y, NULL, 1.0 / INTERVALS), TREADLE_RULE_TRAPEZOID).value, 0.1, 0);
  CHECK_CLOSE(integrate(samples_of(INTERVALS + 1, y, NULL, 1.0 / INTERVALS), TREADLE_RULE_SIMPSON).value, 0.1, 0);
  free(y);
}

static void the_scale_of_x_does_not_matter(void) {
  const double squares[] = {0, 1, 4, 9, 16, 25, 36};
  for (int exponent = -1000; exponent <= 1000; exponent += 500) {
    treadle_integral_report report = integrate(samples_of(7, squares, NULL, ldexp(1, exponent)), TREADLE_RULE_SIMPSON);
    CHECK_CLOSE(ldexp(report.value, -exponent), 72, 1e-13);
    CHECK_CLOSE(ldexp(report.error, -exponent), 0, 1e-13);
  }
}

static void a_value_that_is_not_finite_is_reported_with_its_place(void) {
  treadle_integral_report report = integrate(samples_of(3, (double[]){1, NAN, 1}, NULL, 1), TREADLE_RULE_TRAPEZOID);
  CHECK_EQUAL(report.verdict, TREADLE_NOT_FINITE);
  CHECK_CONTAINS(report.reason, "sample 2");
  CHECK(isnan(report.value) && isinf(report.error));
}

static void bad_arguments_are_refused(void) {
  const double y[] = {1, 2, 3};
  check_refused(samples_of(3, y, NULL, 1), TREADLE_RULE_GAUSS, TREADLE_ERROR_ARGUMENT, "Simpson");
  check_refused(samples_of(0, y, NULL, 1), TREADLE_RULE_SIMPSON, TREADLE_ERROR_ARGUMENT, "no samples");
  check_refused(samples_of(3, y, NULL, 0), TREADLE_RULE_SIMPSON, TREADLE_ERROR_ARGUMENT, "step");
  check_refused(samples_of(3, y, NULL, NAN), TREADLE_RULE_SIMPSON, TREADLE_ERROR_ARGUMENT, "step");
  check_refused(samples_of(3, y, (double[]){0, NAN, 2}, 1), TREADLE_RULE_SIMPSON, TREADLE_ERROR_INPUT, "sample 2: ");
  check_refused(samples_of(3, y, (double[]){2, 0, 1}, 1), TREADLE_RULE_SIMPSON, TREADLE_ERROR_INPUT, "sample 3: ");
}

int main(void) {
  context = cpu_context(1);
  RUN(a_long_sum_loses_nothing);
  RUN(the_scale_of_x_does_not_matter);
  RUN(a_value_that_is_not_finite_is_reported_with_its_place);
  RUN(bad_arguments_are_refused);
  treadle_context_destroy(context);
}
