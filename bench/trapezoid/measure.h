/* What the two benchmarks of the trapezoid rule share. Each takes the number of intervals, and prints a line of JSON
 * for each formula and method, with its time and value. bench/run.py judges them. */
#ifndef TREADLE_BENCH_TRAPEZOID_MEASURE_H
#define TREADLE_BENCH_TRAPEZOID_MEASURE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "treadle/context.h"

/* FORMULA(name, as Treadle takes it, as C does, upper limit). Each starts at 0. */
#define EACH_FORMULA(FORMULA)                                                                                          \
  FORMULA(square, "x^2", (x) * (x), 1)                                                                                 \
  FORMULA(bell, "exp(-x^2)", exp(-x *x), 3)                                                                            \
  FORMULA(damped, "sin(x)*exp(-x)", sin(x) * exp(-x), 10)                                                              \
  FORMULA(logarithm, "log(1+x)/(1+x^2)", log(1 + x) / (1 + x * x), 1)

typedef struct {
  const char *formula;
  double upper;
  int64_t intervals;
  treadle_context *context;
} trapezoid_job;

typedef struct {
  double milliseconds, value;
} outcome;

typedef outcome trapezoid_method(const trapezoid_job *job);

/* A job that lacks only its formula, on one thread of `device`. Exits on any failure, as the rest do. */
trapezoid_job start_job(int argument_count, char **arguments, const char *device);

/* Prints the median of many runs, or of a few if they are slow, after one to warm up. */
void measure(const char *name, trapezoid_method *method, const trapezoid_job *job);

/* The whole of treadle_integrate(), from the formula's text to the report. */
outcome by_treadle(const trapezoid_job *job);

double now_milliseconds(void);

#ifdef __cplusplus
}
#endif

#endif
