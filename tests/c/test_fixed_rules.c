/* The fixed rules on the CPU. */
#include "fixed_cases.h"
#include "formulas.h"

#include <pthread.h>

static void cases_pass(void) {
  for (int threads = 1; threads <= 3; threads += 2) {
    treadle_context *context = cpu_context(threads);
    check_fixed_rules(context, "cpu", 1 << 20);
    treadle_context_destroy(context);
  }
}

static void cases_pass_at_each_level(void) { at_each_level(cases_pass); }

static void counts_pass_32_bits(void) {
  treadle_context *context = cpu_context(2);
  treadle_integral_report report;
  const fixed_case given = {"x", TREADLE_RULE_TRAPEZOID, (1LL << 32) + 2, {{0, 1}}};
  CHECK_OK(context, try_fixed_case(context, &given, &report));
  CHECK_CLOSE(report.value, 0.5, 1e-15);
  CHECK_EQUAL(report.evaluations, given.n + 1);
  treadle_context_destroy(context);
}

static void nonsense_is_refused(void) {
  const struct {
    fixed_case given;
    const char *message;
  } cases[] = {{{"x", TREADLE_RULE_SIMPSON, 1, {{0, 1}}}, "at least 2 intervals"},
               {{"x", TREADLE_RULE_ROMBERG, 7, {{0, 1}}}, "an even number of intervals"},
               {{"x", TREADLE_RULE_GAUSS, INT64_MAX, {{0, 1}}}, "from 1 to 2^52"},
               {{"x", TREADLE_RULE_MIDPOINT, 1 << 22, {{0, 1}, {0, 1}, {0, 1}}}, "too many to count"},
               {{"x", TREADLE_RULE_MIDPOINT, 4, {{-1e308, 1e308}}}, "too wide"}};
  treadle_context *context = cpu_context(1);
  treadle_integral_report report;
  for (int i = 0; i < COUNT(cases); i++) {
    CHECK_STATUS(context, try_fixed_case(context, &cases[i].given, &report), TREADLE_ERROR_ARGUMENT);
    CHECK_CONTAINS(treadle_context_message(context), cases[i].message);
  }
  treadle_context_destroy(context);
}

typedef struct {
  pthread_t thread;
  int64_t points, most_points;
} tally;

static bool product(void *user, const double *const *variables, const double *parameters, int64_t count,
                    double *values) {
  (void)parameters;
  tally *seen = user;
  CHECK(pthread_equal(seen->thread, pthread_self()) && seen->points <= seen->most_points);
  for (int64_t i = 0; i < count; i++) values[i] = variables[0][i] * variables[1][i] * variables[1][i];
  seen->points += count;
  return seen->points <= seen->most_points;
}

static void a_callback_runs_on_the_calling_thread_and_can_cancel(void) {
  treadle_context *context = cpu_context(3);
  tally seen = {pthread_self(), 0, INT64_MAX};
  treadle_integral integral = TREADLE_INTEGRAL_INIT;
  integral.callback = product, integral.user = &seen, integral.dimensions = 2;
  integral.ranges = (treadle_range[]){{"x", 0, 2, NULL, NULL}, {"y", 0, 3, NULL, NULL}};
  treadle_integrate_options options = TREADLE_INTEGRATE_OPTIONS_INIT;
  options.rule = TREADLE_RULE_SIMPSON, options.intervals = 301;
  treadle_integral_report report = TREADLE_INTEGRAL_REPORT_INIT;
  CHECK_OK(context, treadle_integrate(context, &integral, NULL, &options, &report));
  CHECK_CLOSE(report.value, 18, 1e-13);
  CHECK_EQUAL(report.evaluations, seen.points);

  seen.points = 0, seen.most_points = 5000;
  CHECK_STATUS(context, treadle_integrate(context, &integral, NULL, &options, &report), TREADLE_CANCELLED);
  treadle_context_destroy(context);
}

int main(void) {
  RUN(cases_pass_at_each_level);
  RUN(counts_pass_32_bits);
  RUN(nonsense_is_refused);
  RUN(a_callback_runs_on_the_calling_thread_and_can_cancel);
  return 0;
}
