/* One integral, by the method that suits it. */
#ifndef TREADLE_INTEGRATE_SOLVE_H
#define TREADLE_INTEGRATE_SOLVE_H

#include "integrate/problem.h"

#define LINE_METHOD "gauss-kronrod"

/* `method` names the one whose result it is. */
treadle_status solve_integral(job *work, const problem *parsed, const double *parameters, finding *found,
                              const char **method);

/* Fills in the report from the finding. In report.c. */
void report_finding(const job *work, const problem *parsed, const finding *found, const char *method,
                    treadle_integral_report *report);

#endif
