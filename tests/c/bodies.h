/* Bodies for tests, made from formulas, and the plainest explicit steps through them. */
#ifndef TREADLE_TESTS_BODIES_H
#define TREADLE_TESTS_BODIES_H

#include "backend/stepping.h"

/* Formulas of x, y, z and t, as in face_terms. NULL stands for 0. */
typedef struct {
  face_kind kind;
  const char *gain, *transfer, *emission;
} face_recipe;

/* Formulas likewise. NULL stands for 1 in a material, and otherwise for none. Temperatures are in Celsius. */
typedef struct {
  const char *conductivity, *capacity, *held, *source, *source_pulse, *moving_source;
  face_recipe faces[FACES]; /* those of an axis that the grid lacks are ignored */
} body_recipe;

/* Release it with body_release(). */
body make_body(treadle_context *context, const mesh *grid, const body_recipe *recipe);

/* The temperatures that a formula gives at time 0. Only floats take the offset. Release `values` with free(). */
field make_field(treadle_context *context, const mesh *grid, const char *text, bool is_float, double offset);

/* Joules. */
double energy_in(const body *b, const field *temperatures);
double ledger_sum(const heat_ledger *ledger);

/* A step that is stable whatever the faces do. */
double reference_stable_step(const body *b);

/* Takes the steps one at a time, as body.h describes them, on a field of doubles. Adds to the ledger. */
void reference_advance(treadle_context *context, const body *b, field *temperatures, const step_run *run,
                       heat_ledger *ledger);

#endif
