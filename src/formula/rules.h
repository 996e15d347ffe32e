/* For each row of operations.inc, the functions bounds_of_NAME and outline_of_NAME, which both back ends compile. */
#ifndef TREADLE_FORMULA_RULES_H
#define TREADLE_FORMULA_RULES_H

#include "formula/arithmetic.h"
#include "formula/enclosures.h"
#include "formula/shape.h"

#include <stddef.h>

/* Undefined operands are dealt with here, so that a row sees only numbers. The branches of `if` are its own affair. */
#define OPERATION(name, spelling, count, value, bounds, form)                                                          \
  static inline interval bounds_of_##name(interval a, interval b, interval c) {                                        \
    (void)c;                                                                                                           \
    if (is_empty(a) || ((count) == 2 && is_empty(b))) return UNDEFINED;                                                \
    return undefined_if(a.maybe_undefined || ((count) == 2 && b.maybe_undefined), bounds);                             \
  }                                                                                                                    \
  static inline outline outline_of_##name(const outline *first, const outline *second, const outline *third,           \
                                          bool skims_waves) {                                                          \
    const interval a = first->range, b = second->range, r = bounds_of_##name(a, b, third->range);                      \
    if (is_empty(r)) return outline_constant(NAN);                                                                     \
    if ((count) == 3) return outline_choose(r, first, second, third);                                                  \
    return outline_apply(r, form, first, (count) == 2 ? second : NULL, skims_waves);                                   \
  }
#include "formula/operations.inc"

#endif
