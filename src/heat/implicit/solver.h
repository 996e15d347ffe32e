/* The parts of an implicit solver, as they see one another. */
#ifndef TREADLE_HEAT_IMPLICIT_SOLVER_H
#define TREADLE_HEAT_IMPLICIT_SOLVER_H

#include "backend/cpu/cpu.h"
#include "backend/multigrid.h"
#include "base/error.h"
#include "heat/implicit.h"
#include "heat/implicit/forcing.h"

enum {
  MOST_LEVELS = 64 + AXES,            /* each level halves an axis, rounding up */
  MOST_CYCLE_PASSES = 8 * MOST_LEVELS /* three colours down and up, and the two transfers */
};

struct implicit_solver {
  treadle_context *context;
  const body *body;
  field *temperatures;
  bool is_steady;

  cpu_backend cpu;
  backend *device;
  const multigrid_table *table;
  void *memory; /* the one block that holds all of the job's arrays */
  multigrid_job job;

  network levels[MOST_LEVELS];
  int level_count;
  double greatest_diffusivity;
  multigrid_pass cycle[MOST_CYCLE_PASSES];
  int cycle_length;

  bool radiates;
  bool walls_change;     /* so that the matrix serves only one linear solve */
  double matrix_inertia; /* that the levels were made for; NaN before the first */

  double forcing_time;   /* that the job's faces and source are for; NaN before the first */
  void *staging;         /* on the host, for a face's terms or a moving source */
  double *moving_source; /* the job's source, if it moves */
  forcing_watch watch;
};

/* solver.c */

/* Runs one pass over the cells, and waits for its totals unless `totals` is NULL. */
treadle_status solver_pass(implicit_solver *solver, pass_kind kind, pass_totals *totals);
treadle_status solver_fill(implicit_solver *solver, double *target, double value);
treadle_status solver_blend(implicit_solver *solver, double *target, const double *origin, double factor,
                            pass_totals *totals);

/* Brings the faces and the source to a time. */
treadle_status solver_set_time(implicit_solver *solver, double time);

/* levels.c */

/* Decides the shape of each level, but not where its arrays lie. Returns how many there are. */
int levels_plan(const body *b, network *levels);

/* Makes the levels and the cycle fit the job's inertia, faces and temperatures. */
treadle_status levels_refresh(implicit_solver *solver);

/* iterate.c */

/* Adds to `target` the solution for the first level's load, whose norm is `norm`, until that falls to `goal`. */
treadle_status solve_linear(implicit_solver *solver, double *target, double norm, double goal,
                            implicit_outcome *outcome);

/* Moves the temperatures until the job's balance holds, to a relative residual of `tolerance` or to rounding. */
treadle_status solve_balance(implicit_solver *solver, double tolerance, implicit_outcome *outcome);

#endif
