/* The cases for the fixed rules, which every back end must pass. */
#ifndef TREADLE_TESTS_FIXED_CASES_H
#define TREADLE_TESTS_FIXED_CASES_H

#include "check.h"
#include "treadle/integrate.h"

/* A formula of x, y, z and the parameter p, which is 3. An axis is there if its limits differ. */
typedef struct {
  const char *formula;
  treadle_rule rule;
  int64_t n;
  double limits[3][2];
} fixed_case;

treadle_status try_fixed_case(treadle_context *context, const fixed_case *given, treadle_integral_report *report);

/* On the context's device, whose name starts with `device`. `many` points keep it busy for a fraction of a second. */
void check_fixed_rules(treadle_context *context, const char *device, int64_t many);

#endif
