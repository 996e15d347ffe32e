/* The trapezoid rule on one core: Treadle against the plain loop, which is built at -O2 with its formula inline. */
#include "measure.h"

#include <math.h>

static inline outcome plain_loop(double (*f)(double), const trapezoid_job *job) {
  const int64_t n = job->intervals;
  const double started = now_milliseconds(), step = job->upper / (double)n;
  double sum = (f(0) + f(job->upper)) / 2;
  for (int64_t i = 1; i < n; i++) sum += f((double)i * step);
  const volatile double value = sum * step; /* or the loop could move past the clock */
  return (outcome){now_milliseconds() - started, value};
}

#define DEFINE_LOOP(name, text, expression, upper)                                                                     \
  static double name(double x) { return expression; }                                                                  \
  static outcome loop_over_##name(const trapezoid_job *job) { return plain_loop(name, job); }
EACH_FORMULA(DEFINE_LOOP)

static void compare(trapezoid_job job, const char *formula, double upper, trapezoid_method *loop) {
  job.formula = formula;
  job.upper = upper;
  measure("treadle", by_treadle, &job);
  measure("plain loop", loop, &job);
}

int main(int argument_count, char **arguments) {
  const trapezoid_job job = start_job(argument_count, arguments, "cpu");
#define COMPARE(name, text, expression, upper) compare(job, text, upper, loop_over_##name);
  EACH_FORMULA(COMPARE)
  treadle_context_destroy(job.context);
  return 0;
}
