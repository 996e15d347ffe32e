/* The table of operations.inc, as data and for single values. */
#ifndef TREADLE_FORMULA_OPERATIONS_H
#define TREADLE_FORMULA_OPERATIONS_H

#include "formula/interval.h"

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

/* Where an operation on a and b is not smooth. */
typedef enum {
  SMOOTH,
  KINK_AT_ZERO,  /* a = 0 */
  JUMP_AT_ZERO,  /* a = 0 */
  KINK_AT_TIE,   /* a = b */
  JUMP_AT_TIE,   /* a = b, and it is constant between jumps */
  JUMP_AT_WHOLE, /* a is an integer, and likewise */
  JUMP_AT_HALF,  /* a + 1/2 is an integer, and likewise */
  JUMP_AT_WRAP   /* a / b is an integer */
} switching;

typedef struct {
  const char *spelling;
  int operand_count;
  switching switches;
} operation_row;

extern const operation_row OPERATIONS[OPERATION_COUNT];

static inline int operand_count(operation kind) { return kind < OPERATION_COUNT ? OPERATIONS[kind].operand_count : 0; }

/* Both ignore the operands that the operation does not take. */
double operation_value(operation kind, double a, double b, double c);
interval operation_bounds(operation kind, interval a, interval b, interval c);

#endif
