/* A formula as CUDA source. It is written from the nodes, so none of the user's text or names reaches a compiler.
 *
 *   struct compiled_formula {
 *     compiled_formula(const double *parameters);                      computes what depends on them alone
 *     template <class algebra> algebra::number walk(variables) const;  the rest, at one point or over one box
 *   };
 *
 * For a joined formula, walk() returns the first result, and takes an array for the others as a second argument.
 * An algebra has a type `number`, `lift(double)`, and a function of three numbers for each name in operations.inc.
 * The source needs one called `plain_algebra`, whose numbers are doubles. */
#ifndef TREADLE_FORMULA_EMIT_H
#define TREADLE_FORMULA_EMIT_H

#include "base/digest.h"
#include "formula/formula.h"

/* To be released with free(). NULL if memory ran out. */
char *formula_emit(const formula *f);

/* Adds all that decides the source, in far less time than writing it takes.
 * Heat checkpoints store this, so what it adds for a given formula must not change. */
void formula_add_to_digest(const formula *f, digester *running);

#endif
