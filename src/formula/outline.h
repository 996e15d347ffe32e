/* What a formula can hide from samples in a box.
 *
 * Plain bounds cannot say: they overshoot in proportion to the box, however smooth the formula is. An outline instead
 * parts each node into something that a rule's points can follow, and a rough remainder. An operation that is gentle
 * over its operand's range only passes roughness on, magnified by its slope; any other is rough through and through.
 * So a smooth formula has no roughness in a small box, while a peak or a jump between the points keeps its full height.
 * Rounding errors travel the same way. */
#ifndef TREADLE_FORMULA_OUTLINE_H
#define TREADLE_FORMULA_OUTLINE_H

#include "formula/interval.h"

enum { MOST_OUTLINE_VARIABLES = 16 };

typedef struct {
  interval range;
  double rough; /* the height of what samples may miss */
  double noise; /* the rounding error of a value */
  double turns; /* the periods of the slowest wave that has too many to follow; 0 if there is none */
  double reach; /* how far `axis` alone moves the value */
  int axis;     /* the variable that moves it most */
  int rough_axis;
  unsigned variables; /* a bit for each that it depends on */
  unsigned breaks;    /* a bit for each that may have a switch or a singularity of its own, whatever the others are */
  bool switched;      /* there may be a kink or a jump */
  bool singular;      /* there may be a pole, or the end of a function's domain */
} outline;

/* Near a pole no bound holds, and samples must be trusted. `rough` is then an estimate of all else that they may miss.
 */
static inline bool is_at_pole(const outline *o) { return o->singular && is_unbounded(o->range); }

outline outline_constant(double value);
outline outline_variable(int variable, double low, double high);

#endif
