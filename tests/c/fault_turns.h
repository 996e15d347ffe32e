/* Runs each small job again and again, failing its first call of some kind, then its second, and so on. */
#ifndef TREADLE_TESTS_FAULT_TURNS_H
#define TREADLE_TESTS_FAULT_TURNS_H

#include "faults.h"
#include "small_jobs.h"

typedef struct {
  const char *name;
  fault_kind kind;
  bool lasts;
} fault_series;

typedef struct {
  const char *device;
  double tolerance;            /* relative; above 0 if a fallback may round differently */
  const fault_series *series;  /* ends with one that has no name */
  const char *const *left_out; /* the names of jobs that the device cannot do, then NULL */
} fault_plan;

/* Each turn must give the right result, or the right status with a message. Either way it must leak nothing, leave each
 * output whole or as it was, and leave the context fit for the next turn.
 *
 * Prints every job that breaks this or crashes, and returns the program's exit status. Only the jobs whose names
 * contain `chosen` are run, unless that is NULL. The addresses that it prints are for `addr2line -fie PROGRAM`. */
int fail_each_call_in_turn(const fault_plan *plan, const char *chosen);

#endif
