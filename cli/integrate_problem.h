/* The integral that the words of `treadle integrate` spell: a formula, ranges and parameters, in any order. */
#ifndef TREADLE_CLI_INTEGRATE_PROBLEM_H
#define TREADLE_CLI_INTEGRATE_PROBLEM_H

#include "options.h"
#include "treadle/integrate.h"

typedef struct {
  treadle_integral integral;
  double *parameters;
} integrate_problem;

integrate_problem read_integrate_problem(treadle_context *context, const word_list *words);

/* The name in NAME=REST, as a copy, or NULL if the word has another form. */
const char *assigned_name(const char *word, const char **rest);

/* Like require(), but it shows where a syntax error lies in the formula or a limit. */
void require_integral(const treadle_context *context, treadle_status status, const treadle_integral *integral);

#endif
