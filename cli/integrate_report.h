/* The reports of `treadle integrate`: the parts that one integral, a sweep and samples share. */
#ifndef TREADLE_CLI_INTEGRATE_REPORT_H
#define TREADLE_CLI_INTEGRATE_REPORT_H

#include "json.h"
#include "treadle/integrate.h"

#include <stdio.h>

static inline bool is_acceptable(treadle_verdict verdict) {
  return verdict == TREADLE_CONVERGED || verdict == TREADLE_ESTIMATED;
}

/* The value alone on the first line and, unless `quiet`, the error and the work. */
void print_integral(FILE *stream, const treadle_integral_report *report, double seconds, bool quiet);
void print_work(FILE *stream, const treadle_integral_report *report, double seconds);

/* Members of an open object. */
void json_integral(json_writer *json, const treadle_integral_report *report, double seconds);
void json_work(json_writer *json, const treadle_integral_report *report, double seconds);

/* Ends the process, with status 3 and the reason, unless the verdict is acceptable. */
void require_acceptable(const treadle_integral_report *report);

#endif
