/* Many integrals of one problem, a row of parameters each. */
#ifndef TREADLE_INTEGRATE_SWEEP_H
#define TREADLE_INTEGRATE_SWEEP_H

#include "integrate/problem.h"

typedef struct {
  const problem *parsed;
  const double *parameters;
  int64_t rows;
  treadle_sweep_row *results;
} sweep_table;

treadle_status sweep_integrals(job *work, const sweep_table *table, treadle_integral_report *report);

#endif
