/* The rows of a sweep: every combination of a row of --sweep-file and a value of each --sweep, the last varying
 * fastest. */
#ifndef TREADLE_CLI_INTEGRATE_GRID_H
#define TREADLE_CLI_INTEGRATE_GRID_H

#include "integrate_problem.h"
#include "integrate_request.h"

typedef struct {
  word_list names; /* the swept parameters, then those with one value */
  int swept;
  int64_t rows;
  double *values; /* a row after another, each with a value for every name */
} parameter_grid;

parameter_grid make_grid(treadle_context *context, const integrate_request *request, const integrate_problem *problem);

#endif
