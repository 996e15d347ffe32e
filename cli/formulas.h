/* Formulas on the command line: their values, and their syntax errors. */
#ifndef TREADLE_CLI_FORMULAS_H
#define TREADLE_CLI_FORMULAS_H

#include "treadle/context.h"

#include <stdint.h>

/* If `cause` starts with "column N:", fails with `subject` and it, then the formula with a caret under that column. */
void fail_if_syntax_error(const char *subject, const char *cause, const char *formula);

/* The value of a formula without variables, which may be infinite but not NaN. `name` is for messages. */
double constant_value(treadle_context *context, const char *name, const char *formula);

/* A whole number from `least`, in digits or as a formula such as 1e9 or 2^28. */
int64_t count_value(treadle_context *context, const char *name, const char *formula, int64_t least);

#endif
