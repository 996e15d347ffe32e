/* Many integrals of one problem, a row of parameters each. */
#ifndef TREADLE_INTEGRATE_SWEEP_H
#define TREADLE_INTEGRATE_SWEEP_H

#include "integrate/problem.h"

typedef struct {
  const problem *parsed;
  const double *parameters;
  int64_t rows;
  treadle_sweep_row *results; /* with negative evaluations until they are known */
} sweep_table;

static inline const double *sweep_parameters(const sweep_table *table, int64_t row) {
  return table->parameters ? table->parameters + row * table->parsed->source.parameter_count : NULL;
}

treadle_status sweep_integrals(job *work, const sweep_table *table, treadle_integral_report *report);

/* Settles the rows that the GPU can by plain bisection, which is most, and leaves the others. In settle.c. */
treadle_status sweep_settle(job *work, const sweep_table *table);

#endif
