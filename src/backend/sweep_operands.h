/* One element of the sweeps that the caller's own vectors get. Both back ends compile this.
 *
 *   AXPY    out = factor x + y        SUM       of x
 *   SCALE   out = factor x            DOT       of x and y
 *                                     SQUARES   of factor x
 *
 * The arithmetic is in double, whatever the type. `out` may be x or y, but must not overlap them otherwise. */
#ifndef TREADLE_BACKEND_SWEEP_OPERANDS_H
#define TREADLE_BACKEND_SWEEP_OPERANDS_H

#include "backend/sweeps.h"

PORTABLE bool sweep_reads_y(sweep_kind kind) { return kind == SWEEP_AXPY || kind == SWEEP_DOT; }

/* The operands from that column on. One that the kind does not use becomes x. */
PORTABLE sweep_operands operands_at(sweep_kind kind, const sweep_operands *all, int column) {
  const vectors x = vectors_from(all->x, column);
  const sweep_operands own = {x, sweep_reads_y(kind) ? vectors_from(all->y, column) : x,
                              sweep_is_compensated(kind) ? x : vectors_from(all->out, column)};
  return own;
}

/* What is stored, or the term of the sum. */
PORTABLE double operand_element(sweep_kind kind, double factor, double x, double y) {
  switch (kind) {
  case SWEEP_AXPY: return factor * x + y;
  case SWEEP_SCALE: return factor * x;
  case SWEEP_DOT: return x * y;
  case SWEEP_SQUARES: return (factor * x) * (factor * x);
  default: return x;
  }
}

/* A double has 29 bits to spare for a run of floats, which therefore needs no compensation. */
PORTABLE compensated operand_add(number_type type, double rounded, double lost, double term) {
  compensated sum = {rounded, lost};
  if (type == FLOAT64)
    compensated_add(&sum, term);
  else
    sum.rounded += term;
  return sum;
}

#endif
