#include "formula/operations.h"

#include "formula/arithmetic.h"
#include "formula/enclosures.h"

const operation_row OPERATIONS[OPERATION_COUNT] = {
#define OPERATION(name, spelling, count, value, bounds, switches) {spelling, count, switches},
#include "formula/operations.inc"
};

#define RETURN_FOR(kind, result)                                                                                       \
  case kind: return (result);

double operation_value(operation kind, double a, double b, double c) {
  switch (kind) {
#define OPERATION(name, spelling, count, value, bounds, switches) RETURN_FOR(OPERATION_##name, value)
#include "formula/operations.inc"
  default: return NAN;
  }
}

static interval row_bounds(operation kind, interval a, interval b, interval c) {
  switch (kind) {
#define OPERATION(name, spelling, count, value, bounds, switches) RETURN_FOR(OPERATION_##name, bounds)
#include "formula/operations.inc"
  default: return UNDEFINED;
  }
}

/* Undefined operands are dealt with here, so that a row sees only numbers. The branches of `if` are its own affair. */
interval operation_bounds(operation kind, interval a, interval b, interval c) {
  bool needs_b = operand_count(kind) == 2;
  if (is_empty(a) || (needs_b && is_empty(b))) return UNDEFINED;
  return undefined_if(a.maybe_undefined || (needs_b && b.maybe_undefined), row_bounds(kind, a, b, c));
}
