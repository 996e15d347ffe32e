/* How an operation behaves over the ranges of its operands: whether samples can follow it there, and how much it
 * magnifies a change in each. Slopes are estimates of the steepest, and finite where they can be. */
#ifndef TREADLE_FORMULA_SHAPE_H
#define TREADLE_FORMULA_SHAPE_H

#include "formula/outline.h"

/* From the best to the worst. */
typedef enum {
  GENTLE,   /* any feature is wide enough for a rule's points to see it */
  STEEP,    /* smooth, but it may have a narrower one */
  WAVY,     /* it goes through too many periods */
  SWITCHED, /* it may have a kink or a jump */
  SINGULAR  /* it may have a pole, or reach the end of its domain */
} texture;

typedef struct {
  texture kind;
  double rises[2], runs[2]; /* each operand's slope, in two parts, since that of 1/x overflows long before 1/x does */
  double turns;             /* the periods or steps that it goes through, if there are too many to follow; else 0 */
  bool is_periodic;         /* rather than a staircase */
  bool is_root;             /* it is continuous at its singularity */
} shape;

/* The largest magnitude; at a pole, that of the finite end, and at least 1. */
double large(interval a);

shape polynomial(double first_slope, double second_slope);
shape growing(interval a, double slope);
shape waving(interval a);

/* Its slope dies away from 0, as tanh's does. */
shape saturating(interval a, interval result);

/* It has singularities at +-i, and its slope falls as that power of the distance from them. */
shape bending(interval a, int slope_power);

shape logarithm_shape(interval a);
shape root_shape(interval a, interval result);
shape quotient_shape(interval b, interval result);
shape power_shape(interval a, interval b, interval result);
shape arcsine_shape(interval a, bool is_logarithmic);
shape tangent_shape(interval a, interval result);
shape hypot_shape(interval result);
shape angle_shape(interval y, interval x);
shape error_function_shape(interval a);
shape gamma_shape(interval a, interval result, bool is_logarithm);
shape second_kind_shape(interval order, interval x, interval result);
shape first_kind_shape(interval order, interval x, interval result);
shape modified_first_kind_shape(interval order, interval x, interval result);
shape modified_second_kind_shape(interval order, interval x, interval result);

shape switching(bool crosses);
shape kinked(interval a);
shape stepping(interval result);
shape choosing(bool takes_first, bool takes_second);
shape wrapping(interval a, interval b);

/* The outline of an operation's result, given its range and shape. `b` is NULL for a unary operation. With
 * `skims_waves`, whatever merely repeats counts as gentle, which shows whether anything else is there. In outline.c. */
outline outline_apply(interval range, shape form, const outline *a, const outline *b, bool skims_waves);
outline outline_choose(interval range, const outline *condition, const outline *then, const outline *otherwise);

#endif
