/* Integrates a C function: the light that a black body gives off between two wavelengths.
 *
 *   cc examples/integrate_callback.c -Iinclude -Lbuild -ltreadle -lm -Wl,-rpath,build && ./a.out
 */
#include <treadle/treadle.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Planck's law, in watts a square metre for each metre of wavelength. It is given many points at a time. */
static bool planck(void *user, const double *const *variables, const double *parameters, int64_t count,
                   double *values) {
  (void)parameters;
  const double first_constant = 3.741771852e-16, second_constant = 1.438776877e-2;
  const double kelvin = *(const double *)user, *metres = variables[0];
  for (int64_t i = 0; i < count; i++)
    values[i] = first_constant / pow(metres[i], 5) / expm1(second_constant / (metres[i] * kelvin));
  return true;
}

int main(void) {
  double kelvin = 5772;
  const treadle_range visible = {.name = "wavelength", .lower = 380e-9, .upper = 750e-9};
  treadle_integral integral = TREADLE_INTEGRAL_INIT;
  integral.callback = planck;
  integral.user = &kelvin;
  integral.ranges = &visible;
  integral.dimensions = 1;

  treadle_integrate_options options = TREADLE_INTEGRATE_OPTIONS_INIT;
  options.relative_tolerance = 1e-8;

  treadle_context *context = NULL;
  treadle_integral_report report = TREADLE_INTEGRAL_REPORT_INIT;
  treadle_status status = treadle_context_create(&context);
  if (status == TREADLE_OK) status = treadle_integrate(context, &integral, NULL, &options, &report);
  if (status != TREADLE_OK)
    fprintf(stderr, "%s\n", treadle_context_message(context));
  else if (report.verdict != TREADLE_CONVERGED)
    fprintf(stderr, "%s\n", report.reason);
  else
    printf("the Sun gives %.2f MW of visible light a square metre\n", report.value / 1e6);
  treadle_context_destroy(context);
  return status == TREADLE_OK && report.verdict == TREADLE_CONVERGED ? EXIT_SUCCESS : EXIT_FAILURE;
}
