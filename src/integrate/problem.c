#include "integrate/problem.h"

#include "base/memory.h"
#include "integrate/region_rules.h"

#include <string.h>

static const char *const SIDES[] = {"lower", "upper"};

static treadle_status fail_in_limit(treadle_context *context, treadle_status status, const char *name, int side) {
  char cause[MESSAGE_BYTES];
  memcpy(cause, context->message, sizeof cause);
  return FAIL(context, status, "%s limit of %s: %s", SIDES[side], name, cause);
}

static treadle_status parse_limit(treadle_context *context, const formula_names *names, const treadle_range *range,
                                  int axis, int side, limit *parsed) {
  const char *text = side == LOWER ? range->lower_formula : range->upper_formula;
  parsed->number = side == LOWER ? range->lower : range->upper;
  if (!text) return TREADLE_OK;
  treadle_status status = formula_parse(context, text, names, &parsed->given);
  for (int v = 0; status == TREADLE_OK && v < names->variable_count; v++) {
    if (!formula_uses_variable(parsed->given, v)) continue;
    parsed->varies = true;
    if (v >= axis)
      status = FAIL(context, TREADLE_ERROR_INPUT, "it uses %s, but may use only variables whose ranges come first",
                    names->variables[v]);
  }
  return status == TREADLE_OK ? TREADLE_OK : fail_in_limit(context, status, range->name, side);
}

static treadle_status check_source(treadle_context *context, const treadle_integral *source) {
  if (!source->formula == !source->callback)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "give the integrand as a formula or as a callback, and not as both");
  if (source->dimensions < 1 || source->dimensions > TREADLE_MOST_DIMENSIONS || !source->ranges)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "an integral needs 1 to %d ranges", TREADLE_MOST_DIMENSIONS);
  if (source->parameter_count < 0 || (source->parameter_count && !source->parameter_names))
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the parameters need a count and names");
  for (int v = 0; v < source->dimensions; v++)
    if (!source->ranges[v].name) return FAIL(context, TREADLE_ERROR_ARGUMENT, "range %d has no name", v + 1);
  for (int i = 0; i < source->parameter_count; i++)
    if (!source->parameter_names[i]) return FAIL(context, TREADLE_ERROR_ARGUMENT, "parameter %d has no name", i + 1);
  return TREADLE_OK;
}

treadle_status problem_parse(treadle_context *context, const treadle_integral *integral, problem *parsed) {
  *parsed = (problem){.source = TREADLE_INTEGRAL_INIT};
  const treadle_integral *source = &parsed->source;
  copy_versioned(&parsed->source, integral);
  TRY(check_source(context, source));
  const char *variables[TREADLE_MOST_DIMENSIONS];
  for (int v = 0; v < source->dimensions; v++) variables[v] = source->ranges[v].name;
  formula_names names = {variables, source->dimensions, source->parameter_names, source->parameter_count};
  if (source->formula) TRY(formula_parse(context, source->formula, &names, &parsed->integrand));
  for (int v = 0; v < source->dimensions; v++)
    for (int side = LOWER; side <= UPPER; side++)
      TRY(parse_limit(context, &names, &source->ranges[v], v, side, &parsed->limits[v][side]));
  return TREADLE_OK;
}

void problem_discard(problem *parsed) {
  region_rule_release(&parsed->rule);
  formula_destroy(parsed->integrand);
  for (int v = 0; v < TREADLE_MOST_DIMENSIONS; v++)
    for (int side = LOWER; side <= UPPER; side++) formula_destroy(parsed->limits[v][side].given);
}

double limit_value(const limit *end, const double *parameters) {
  if (end->varies) return NAN;
  return end->given ? formula_scalar(end->given, parameters) : end->number;
}

treadle_status problem_extent(treadle_context *context, const problem *parsed, const double *parameters,
                              extent *found) {
  found->parameters = parameters;
  for (int v = 0; v < parsed->source.dimensions; v++)
    for (int side = LOWER; side <= UPPER; side++) {
      const limit *end = &parsed->limits[v][side];
      found->ends[v][side] = limit_value(end, parameters);
      if (isnan(found->ends[v][side]) && !end->varies)
        return FAIL(context, TREADLE_ERROR_ARGUMENT, "the %s limit of %s is not a number", SIDES[side],
                    parsed->source.ranges[v].name);
    }
  return TREADLE_OK;
}

treadle_status treadle_formula_value(treadle_context *context, const char *text, double *value) {
  formula *parsed = NULL;
  TRY(formula_parse(context, text, &(formula_names){0}, &parsed));
  *value = formula_scalar(parsed, NULL);
  formula_destroy(parsed);
  return TREADLE_OK;
}
