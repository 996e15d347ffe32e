/* The table of operations.inc, as data and for single values. */
#ifndef TREADLE_FORMULA_OPERATIONS_H
#define TREADLE_FORMULA_OPERATIONS_H

#include "formula/outline.h"

enum { MOST_OPERANDS = 3 };

typedef enum {
#define OPERATION(name, ...) OPERATION_##name,
#include "formula/operations.inc"
  OPERATION_COUNT,
  /* The leaves of a graph, which have no operands and no row. */
  LEAF_CONSTANT,
  LEAF_PARAMETER,
  LEAF_VARIABLE
} operation;

typedef struct {
  const char *spelling;
  int operand_count;
} operation_row;

extern const operation_row OPERATIONS[OPERATION_COUNT];

static inline int operand_count(operation kind) { return kind < OPERATION_COUNT ? OPERATIONS[kind].operand_count : 0; }

/* These ignore the operands that the operation does not take. */
double operation_value(operation kind, double a, double b, double c);
interval operation_bounds(operation kind, interval a, interval b, interval c);
outline operation_outline(operation kind, const outline *a, const outline *b, const outline *c, bool skims_waves);

#endif
