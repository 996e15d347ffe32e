/* The parts of a formula that may hold a feature which its other parts hide from bounds: a small peak beside a large
 * term, or beside a factor that is unbounded. */
#ifndef TREADLE_FORMULA_PARTS_H
#define TREADLE_FORMULA_PARTS_H

#include "formula/formula.h"

/* The whole and its operands, the factors of its outermost product, and the terms of its sums and the
 * conditions of its choices at any depth, from the outside in. `parts` has room for FORMULA_MOST_NODES; the count is
 * returned. */
int formula_list_parts(const formula *f, int *parts);

/* A new formula of the same variables and parameters, from an entry of that list. */
treadle_status formula_extract_part(treadle_context *context, const formula *f, int part, formula **result);

#endif
