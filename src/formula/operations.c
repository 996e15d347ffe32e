#include "formula/operations.h"

#include "formula/arithmetic.h"
#include "formula/rules.h"

const operation_row OPERATIONS[OPERATION_COUNT] = {
#define OPERATION(name, spelling, count, ...) {spelling, count},
#include "formula/operations.inc"
};

#define RETURN_FOR(kind, result)                                                                                       \
  case kind: return (result);

double operation_value(operation kind, double a, double b, double c) {
  switch (kind) {
#define OPERATION(name, spelling, count, value, ...) RETURN_FOR(OPERATION_##name, value)
#include "formula/operations.inc"
  default: return NAN;
  }
}

interval operation_bounds(operation kind, interval a, interval b, interval c) {
  switch (kind) {
#define OPERATION(name, ...) RETURN_FOR(OPERATION_##name, bounds_of_##name(a, b, c))
#include "formula/operations.inc"
  default: return UNDEFINED;
  }
}

outline operation_outline(operation kind, const outline *a, const outline *b, const outline *c, bool skims_waves) {
  switch (kind) {
#define OPERATION(name, ...) RETURN_FOR(OPERATION_##name, outline_of_##name(a, b, c, skims_waves))
#include "formula/operations.inc"
  default: return outline_constant(NAN);
  }
}
