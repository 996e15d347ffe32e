/* One job through the public API, from text to predictions, in a temporary folder. */
#ifndef TREADLE_TESTS_WHOLE_JOB_H
#define TREADLE_TESTS_WHOLE_JOB_H

#include "treadle/treadle.h"

enum { WHOLE_JOB_ROWS = 40000 }; /* enough for every stage to use several threads */

/* Makes a temporary folder the current one, and writes the file "data" there. Both go when the program ends. */
void whole_job_set_up(void);

/* A context on the CPU, with several threads however few the cores. */
treadle_context *whole_job_context(void);

/* Reads "data", trains, writes "model" and predicts into "output", up to the first failure. `report` may be NULL. */
treadle_status whole_job_run(treadle_context *context, treadle_train_report *report);

#endif
