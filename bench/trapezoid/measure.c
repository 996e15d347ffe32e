#include "measure.h"

#include "treadle/integrate.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LEAST_RUNS = 3, MOST_RUNS = 2001, ENOUGH_MILLISECONDS = 300 };

static void require(const treadle_context *context, treadle_status status) {
  if (status == TREADLE_OK) return;
  fprintf(stderr, "%s\n", treadle_context_message(context));
  exit(1);
}

trapezoid_job start_job(int argument_count, char **arguments, const char *device) {
  char *end = NULL;
  trapezoid_job job = {.intervals = argument_count == 2 ? strtoll(arguments[1], &end, 10) : 0};
  if (job.intervals < 1 || job.intervals > INT32_MAX / 2 || *end) {
    fprintf(stderr, "usage: %s INTERVALS, of which there are fewer than 2^30\n", arguments[0]);
    exit(1);
  }
  treadle_status status = treadle_context_create(&job.context);
  require(job.context, status);
  require(job.context, treadle_context_set_device(job.context, device));
  require(job.context, treadle_context_set_threads(job.context, 1));
  return job;
}

double now_milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static int by_time(const void *first, const void *second) {
  double a = ((const outcome *)first)->milliseconds, b = ((const outcome *)second)->milliseconds;
  return (a > b) - (a < b);
}

void measure(const char *name, trapezoid_method *method, const trapezoid_job *job) {
  outcome runs[MOST_RUNS];
  double first = method(job).milliseconds, until = now_milliseconds() + ENOUGH_MILLISECONDS;
  size_t count = 0;
  while (count < LEAST_RUNS || (count < MOST_RUNS && now_milliseconds() < until)) runs[count++] = method(job);
  qsort(runs, count, sizeof *runs, by_time);
  printf("{\"formula\": \"%s\", \"method\": \"%s\", \"ms\": %.5g, \"first_ms\": %.5g, \"value\": %.17g}\n",
         job->formula, name, runs[count / 2].milliseconds, first, runs[count / 2].value);
}

outcome by_treadle(const trapezoid_job *job) {
  treadle_integral integral = TREADLE_INTEGRAL_INIT;
  integral.formula = job->formula;
  integral.ranges = &(treadle_range){.name = "x", .upper = job->upper};
  integral.dimensions = 1;
  treadle_integrate_options options = TREADLE_INTEGRATE_OPTIONS_INIT;
  options.rule = TREADLE_RULE_TRAPEZOID;
  options.intervals = job->intervals;
  treadle_integral_report report = TREADLE_INTEGRAL_REPORT_INIT;
  double started = now_milliseconds();
  require(job->context, treadle_integrate(job->context, &integral, NULL, &options, &report));
  return (outcome){now_milliseconds() - started, report.value};
}
