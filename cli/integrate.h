/* The jobs of `treadle integrate`, besides one integral of a formula. */
#ifndef TREADLE_CLI_INTEGRATE_H
#define TREADLE_CLI_INTEGRATE_H

#include "integrate_problem.h"
#include "integrate_request.h"

void integrate_sweep(treadle_context *context, const integrate_request *request, const integrate_problem *problem);
void integrate_samples(treadle_context *context, const integrate_request *request);

#endif
