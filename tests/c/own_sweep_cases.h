/* Sweeps with the user's loss, against the same losses built in. */
#ifndef TREADLE_TESTS_OWN_SWEEP_CASES_H
#define TREADLE_TESTS_OWN_SWEEP_CASES_H

#include "backend/backend.h"

typedef treadle_status sweep_runner(backend *device, const sweep *job);

void check_formula_sweeps(backend *device);
void check_callback_sweeps(backend *device, sweep_runner *run);

#endif
