/* The cases for quasi-Monte Carlo, which every back end must pass. */
#ifndef TREADLE_TESTS_QMC_CASES_H
#define TREADLE_TESTS_QMC_CASES_H

#include "backend/sequence.h"
#include "check.h"

/* A formula of x0, x1 and so on, each over one range. A part in braces, such as {+X^2}, is repeated for each axis,
 * joined by its first character and put in brackets; within it, X is the variable and C a place inside (0.3, 0.7). */
typedef struct {
  const char *pattern;
  int dimensions;
  double lower, upper;
  double tolerance;
  int64_t most_evaluations; /* 0 for plenty */
  uint64_t seed;
} qmc_case;

treadle_integral_report run_qmc_case(treadle_context *context, qmc_case given);

/* On the context's device. */
void check_qmc(treadle_context *given);

/* Checks a back end's sums against the formula at points that are placed one at a time. */
void check_sequence_sums(treadle_context *given, const integration_table *table, int threads);

#endif
