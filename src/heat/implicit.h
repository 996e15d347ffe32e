/* Steady solutions and implicit steps, by conjugate gradients under a multigrid preconditioner. They work in double. */
#ifndef TREADLE_HEAT_IMPLICIT_H
#define TREADLE_HEAT_IMPLICIT_H

#include "backend/body.h"

typedef struct implicit_solver implicit_solver;

/* The bytes that a solver takes on its device, beyond the body and the field. */
double implicit_bytes_needed(const body *b, bool is_steady);

/* The body and the field outlive the solver. After a failure too, the caller closes it if it is not NULL. */
treadle_status implicit_open(treadle_context *context, const body *b, field *temperatures, bool is_steady, bool on_gpu,
                             implicit_solver **opened);
void implicit_close(implicit_solver *solver);

/* Brings the field up to date: all of it if `cells` is NULL, or at least those listed. */
treadle_status implicit_fetch(implicit_solver *solver, const int64_t *cells, int64_t count);

typedef struct {
  int64_t iterations;  /* of conjugate gradients; each call adds to it */
  double residual;     /* of a steady solution, relative */
  const char *failure; /* a constant phrase, if it did not converge; else NULL */
} implicit_outcome;

/* The problem has a single solution, and nothing in it varies in time. The field is the first guess. The residual is
 * relative to the least that a level field has. One that rounding keeps above the tolerance is no failure. */
treadle_status implicit_solve_steady(implicit_solver *solver, double tolerance, implicit_outcome *outcome);

/* With the field, all that decides the next step, so that a restart has the same bits. */
typedef struct {
  double time;
  double next_dt; /* the one to try; 0 before the first */
  double last_dt; /* the one that was taken */
  double scale;   /* of the temperatures, to which errors are relative; 0 before the first */
  int64_t steps;
} implicit_clock;

/* Takes one second-order L-stable step towards `until`, landing on it exactly when it is in reach, and adds the heat
 * that came in to the ledger. With a `tolerance` of 0, the step is `next_dt` as given, without error control.
 * Otherwise the tolerance is for the error of the whole run, as a share of the temperatures' span. If the step fails,
 * the field, the time and the ledger stay as they were. */
treadle_status implicit_step(implicit_solver *solver, double until, double tolerance, implicit_clock *clock,
                             heat_ledger *ledger, implicit_outcome *outcome);

#endif
