/* New formulas from old, of the same variables and parameters. Release each with formula_destroy(). */
#ifndef TREADLE_FORMULA_CALCULUS_H
#define TREADLE_FORMULA_CALCULUS_H

#include "formula/formula.h"

/* The derivative from the right, which at a kink of a convex function is a subgradient. A jump has a slope of 0.
 * An operation without a derivative is refused, with TREADLE_ERROR_INPUT, only where it depends on that variable. */
treadle_status formula_differentiate(treadle_context *context, const formula *f, int variable, const char *name,
                                     formula **result);

/* The same function, with logarithms of exponentials, such as log(1 + exp(x)), in forms that cannot overflow. */
treadle_status formula_stabilise(treadle_context *context, const formula *f, formula **result);

#endif
