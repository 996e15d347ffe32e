/* Newton's method around conjugate gradients. Without radiation its first round is the whole solve, and a second only
 * makes up for rounding. */
#include "heat/implicit/solver.h"

#include <float.h>

enum {
  /* Iterations without halving the residual. One is usual, but metal and foam mixed cell by cell can take hundreds. */
  STALLED_ITERATIONS = 1000,
  MOST_LINEAR_ROUNDS = 8,
  MOST_NEWTON_ROUNDS = 100 /* from far above, a round takes only a quarter off a radiating face's temperature */
};

/* A residual this small beside its terms is what storing the temperatures as doubles leaves. */
static const double ROUNDING_FLOOR = 4 * DBL_EPSILON;

/* Below this a residual counts as none, as in the far tail of a pulse: its products would underflow. */
static const double NO_RESIDUAL = 1e-100;

/* Conjugate gradients aim a little below the goal, since their own residual drifts from the true one. */
static const double GOAL_MARGIN = 0.5;

/* What one round may ask of them: Newton's method gains no more than the first, and doubles hold no more than the
 * second. */
static const double NEWTON_REDUCTION = 1e-3, LINEAR_REDUCTION = 1e-15;

static treadle_status conjugate_step(implicit_solver *solver, double *target, bool is_first, double *norm) {
  multigrid_job *job = &solver->job;
  job->newest_work = job->newest_work == TOTALS_WORK ? TOTALS_OTHER_WORK : TOTALS_WORK;
  job->factor = is_first ? 0 : 1;
  job->target = target;
  solver->cycle[solver->cycle_length - 1].slot = (uint8_t)job->newest_work;
  const multigrid_pass search[] = {{.kind = PASS_DIRECT}, {.kind = PASS_MULTIPLY, .slot = TOTALS_CURVATURE}};
  pass_totals squares;
  TRY(solver->table->run(solver->device, job, solver->cycle, solver->cycle_length));
  TRY(solver->table->run(solver->device, job, search, 2));
  TRY(solver_pass(solver, PASS_ADVANCE, &squares));
  *norm = sqrt(squares.item[0]);
  return TREADLE_OK;
}

treadle_status solve_linear(implicit_solver *solver, double *target, double norm, double goal,
                            implicit_outcome *outcome) {
  goal = fmax(goal, NO_RESIDUAL);
  double milestone = norm / 2;
  for (int i = 0, deadline = STALLED_ITERATIONS; i < deadline && norm > goal && isfinite(norm); i++) {
    if (solver->is_steady) TRY(report_progress(solver->context, "solve", -1));
    if (i == 0) TRY(levels_refresh(solver));
    TRY(conjugate_step(solver, target, i == 0, &norm));
    outcome->iterations++;
    if (norm < milestone) milestone = norm / 2, deadline = i + STALLED_ITERATIONS;
  }
  if (norm > goal) outcome->failure = "conjugate gradients stalled";
  if (!isfinite(norm)) outcome->failure = "the temperatures did not stay finite";
  return TREADLE_OK;
}

/* What drives a steady problem: the least residual that a level field has. That is the usual norm of the right-hand
 * side, with temperatures measured from the zero that makes it least, so no offset changes it. It is 0 where a level
 * field is the solution. */
static treadle_status measure_drive(implicit_solver *solver, double *drive) {
  pass_totals mean, level, best;
  TRY(solver_pass(solver, PASS_MEAN, &mean));
  solver->job.factor = mean.item[0] / fmax(mean.item[1], 1);
  TRY(solver_pass(solver, PASS_LEVEL, &level));
  if (level.item[3] > 0) solver->job.factor += level.item[2] / level.item[3];
  TRY(solver_pass(solver, PASS_LEVEL, &best));
  *drive = sqrt(fmin(level.item[1], best.item[1]));
  double absolute = fabs(solver->job.factor) + solver->job.balance.absolute_offset;
  if (*drive <= ROUNDING_FLOOR * absolute * sqrt(best.item[3])) *drive = 0;
  return TREADLE_OK;
}

static double relative_residual(double norm, double drive, double noise) {
  if (drive > 0) return norm / drive;
  return norm <= noise ? 0 : 1;
}

treadle_status solve_balance(implicit_solver *solver, double tolerance, implicit_outcome *outcome) {
  int most_rounds = solver->radiates ? MOST_NEWTON_ROUNDS : MOST_LINEAR_ROUNDS;
  const char *stall = solver->radiates ? "Newton's method for the radiation stalled" : "the residual stopped falling";
  double drive = 0;
  /* Rounding can hide a smooth residual that still matters, so the floor counts only after a solve that aimed for the
   * tolerance, or that began there. */
  bool may_rest_on_floor = false;
  outcome->failure = NULL;
  for (int round = 0;; round++) {
    pass_totals squares;
    TRY(solver_pass(solver, PASS_RESIDUAL, &squares));
    double norm = sqrt(squares.item[0]), noise = ROUNDING_FLOOR * sqrt(squares.item[2]) + NO_RESIDUAL;
    if (solver->is_steady && (round == 0 || solver->radiates)) TRY(measure_drive(solver, &drive));
    if (!solver->is_steady && round == 0) drive = fmax(norm, sqrt(squares.item[1]));
    outcome->residual = relative_residual(norm, drive, noise);

    if (!isfinite(norm + noise + drive)) outcome->failure = "the temperatures did not stay finite";
    if (outcome->failure || norm <= tolerance * drive || (norm <= noise && may_rest_on_floor)) return TREADLE_OK;
    if (round == most_rounds) {
      outcome->failure = stall;
      return TREADLE_OK;
    }
    double wanted = GOAL_MARGIN * tolerance * drive;
    double reachable = norm * (solver->radiates || norm <= noise ? NEWTON_REDUCTION : LINEAR_REDUCTION);
    may_rest_on_floor = wanted >= reachable || norm <= noise;
    TRY(solve_linear(solver, solver->job.balance.temperature, norm, fmax(wanted, reachable), outcome));
  }
}
