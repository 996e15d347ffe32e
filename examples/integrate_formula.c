/* Integrates a formula over a disc, whose inner limits depend on the outer variable, then sweeps its parameter.
 *
 *   cc examples/integrate_formula.c -Iinclude -Lbuild -ltreadle -Wl,-rpath,build && ./a.out
 */
#include <treadle/treadle.h>

#include <stdio.h>
#include <stdlib.h>

static const treadle_range unit_disc[] = {
    {.name = "x", .lower = -1, .upper = 1},
    {.name = "y", .lower_formula = "-sqrt(1 - x^2)", .upper_formula = "sqrt(1 - x^2)"},
};
static const char *const parameter_names[] = {"w"};

/* The share of a laser beam of radius w that passes through an aperture of radius 1. */
static treadle_integral beam(void) {
  treadle_integral integral = TREADLE_INTEGRAL_INIT;
  integral.formula = "2 / (pi * w^2) * exp(-2 * (x^2 + y^2) / w^2)";
  integral.ranges = unit_disc;
  integral.dimensions = 2;
  integral.parameter_names = parameter_names;
  integral.parameter_count = 1;
  return integral;
}

static treadle_status integrate_one(treadle_context *context) {
  const treadle_integral integral = beam();
  const double radius = 1;
  treadle_integral_report report = TREADLE_INTEGRAL_REPORT_INIT;
  treadle_status status = treadle_integrate(context, &integral, &radius, NULL, &report);
  if (status != TREADLE_OK) return status;
  /* TREADLE_OK says only that the work was done. The verdict says whether to trust it. */
  printf("%.4f passes, to within %.0e: %s\n", report.value, report.error, treadle_verdict_name(report.verdict));
  return TREADLE_OK;
}

static treadle_status integrate_many(treadle_context *context) {
  enum { ROWS = 3 };
  const treadle_integral integral = beam();
  const double radii[ROWS] = {0.5, 1.5, 2};
  treadle_sweep_row results[ROWS];
  treadle_integral_report report = TREADLE_INTEGRAL_REPORT_INIT;
  treadle_status status = treadle_integrate_sweep(context, &integral, radii, ROWS, NULL, results, &report);
  for (int row = 0; status == TREADLE_OK && row < ROWS; row++)
    printf("w = %g: %.4f, %s\n", radii[row], results[row].value, treadle_verdict_name(results[row].verdict));
  return status;
}

int main(void) {
  treadle_context *context = NULL;
  treadle_status status = treadle_context_create(&context);
  if (status == TREADLE_OK) status = integrate_one(context);
  if (status == TREADLE_OK) status = integrate_many(context);
  if (status != TREADLE_OK) fprintf(stderr, "%s\n", treadle_context_message(context));
  treadle_context_destroy(context);
  return status == TREADLE_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
