/* An integral by each method, a sweep, and an integral of samples. */
#include "small_jobs.h"

#include <math.h>

typedef struct {
  const char *formula; /* NULL for a callback */
  int dimensions;
  treadle_range ranges[3];
  treadle_rule rule;
  int64_t intervals;
  int rows; /* of a sweep */
} integral_details;

static bool bell(void *user, const double *const *variables, const double *parameters, int64_t count, double *values) {
  (void)user;
  for (int64_t i = 0; i < count; i++) values[i] = exp(-parameters[0] * variables[0][i] * variables[0][i]);
  return true;
}

static treadle_status integrate(treadle_context *context, const small_job *job, double *figure) {
  static const char *const NAMES[] = {"a"};
  static const double PARAMETERS[] = {1.5, 0.5, 40};
  const integral_details *wanted = job->details;
  const treadle_integral integral = {sizeof integral,
                                     wanted->formula,
                                     wanted->formula ? NULL : bell,
                                     NULL,
                                     wanted->ranges,
                                     wanted->dimensions,
                                     NAMES,
                                     1};
  treadle_integrate_options options = TREADLE_INTEGRATE_OPTIONS_INIT;
  options.rule = wanted->rule;
  options.intervals = wanted->intervals;
  if (!wanted->intervals) options.relative_tolerance = 1e-3;
  if (wanted->rule == TREADLE_RULE_QMC) options.most_evaluations = 1 << 14;
  treadle_integral_report report = TREADLE_INTEGRAL_REPORT_INIT;
  treadle_sweep_row rows[sizeof PARAMETERS / sizeof *PARAMETERS] = {{0}};
  treadle_status status =
      wanted->rows ? treadle_integrate_sweep(context, &integral, PARAMETERS, wanted->rows, &options, rows, &report)
                   : treadle_integrate(context, &integral, PARAMETERS, &options, &report);
  *figure = report.value + report.verdict + rows[0].value + rows[1].value;
  return status;
}

static treadle_status integrate_samples(treadle_context *context, const small_job *job, double *figure) {
  static const double X[] = {0, 0.5, 1.25, 2, 3}, Y[] = {1, 2, 1.5, 0.25, 4};
  const treadle_samples samples = {sizeof samples, sizeof X / sizeof *X, Y, X, 0};
  double cumulative[sizeof X / sizeof *X], scale = 0;
  treadle_integral_report report = TREADLE_INTEGRAL_REPORT_INIT;
  treadle_status status = treadle_formula_value(context, job->details, &scale);
  if (status == TREADLE_OK)
    status = treadle_integrate_samples(context, &samples, TREADLE_RULE_SIMPSON, cumulative, &report);
  *figure = scale * report.value;
  return status;
}

#define INTEGRAL(name, ...)                                                                                            \
  { name, integrate, &(const integral_details){__VA_ARGS__}, {0}, 0 }
#define FROM_0(variable, limit)                                                                                        \
  { .name = (variable), .upper = (limit) }

/* A formula is used again where it can be, since the GPU compiles each. */
static const small_job JOBS[] = {
    INTEGRAL("adaptive integral", "exp(-a*x^2)", 1, {FROM_0("x", 2)}, .rule = TREADLE_RULE_AUTO),
    INTEGRAL("singular integral", "abs(x - 0.3)/sqrt(x)", 1, {FROM_0("x", 1)}, .rule = TREADLE_RULE_AUTO),
    INTEGRAL("endless waves", "sin(a*x)/x", 1, {FROM_0("x", INFINITY)}, .rule = TREADLE_RULE_AUTO),
    INTEGRAL("integral of a callback", NULL, 1, {FROM_0("x", INFINITY)}, .rule = TREADLE_RULE_AUTO),
    INTEGRAL("cubature", "exp(-a*x*y)", 2, {FROM_0("x", 1), {"y", 0, 0, NULL, "1.5*x"}}, .rule = TREADLE_RULE_AUTO),
    INTEGRAL("quasi-Monte Carlo", "exp(-a*(x + y*z))", 3, {FROM_0("x", 1), FROM_0("y", 1), FROM_0("z", 1)},
             .rule = TREADLE_RULE_QMC),
    INTEGRAL("trapezoid rule", "exp(-a*x^2)", 1, {FROM_0("x", 2)}, .rule = TREADLE_RULE_TRAPEZOID, .intervals = 64),
    INTEGRAL("Romberg's rule", "exp(-a*x^2)", 1, {FROM_0("x", 2)}, .rule = TREADLE_RULE_ROMBERG, .intervals = 16),
    INTEGRAL("Gauss's rule", NULL, 1, {FROM_0("x", 2)}, .rule = TREADLE_RULE_GAUSS, .intervals = 4),
    INTEGRAL("sweep", "exp(-a*x^2)", 1, {FROM_0("x", 2)}, .rows = 3),
    {"integral of samples", integrate_samples, "1.5*sin(pi/3)", {0}, 0},
    {0}};

const small_job *integration_jobs(void) { return JOBS; }
