/* Steps by TR-BDF2: the trapezoid rule over most of the step, then the second-order backward difference to its end.
 * It is L-stable, both stages share one matrix, and the three rates also give a third-order step, whose distance is the
 * error (Hosea and Shampine, 1996). */
#include "heat/implicit/solver.h"

#include <float.h>

/* The weights of the rate at a stage's own end, and of the two before it in the second stage. */
#define LAST_WEIGHT (1 - M_SQRT1_2)
#define EARLY_WEIGHT (M_SQRT1_2 / 2)

enum { RATES = 3 };

/* How each rate is used. The mixes are in units of LAST_WEIGHT * dt, as the balance of a stage is. */
static const struct {
  double share_of_step, weight;
  rate_mix known, estimate;
} TABLEAU[RATES] = {
    {0, EARLY_WEIGHT, {0, 1}, {0, (4 * EARLY_WEIGHT - 1) / (3 * LAST_WEIGHT)}},
    {2 * LAST_WEIGHT,
     EARLY_WEIGHT,
     {EARLY_WEIGHT / LAST_WEIGHT, EARLY_WEIGHT / LAST_WEIGHT},
     {1, -1 / (3 * LAST_WEIGHT)}},
    {1, LAST_WEIGHT, {0, 0}, {1, 2.0 / 3}},
};

/* Steps that each err by e leave a decaying mode wrong by 0.13 e^(2/3) at worst. So e = STEP_SHARE * tolerance^(3/2)
 * keeps the error of a whole run in proportion to the tolerance, and about half of it. */
static const double STEP_SHARE = 8;

/* No step is asked to be more exact than this share of the temperatures themselves. */
static const double ROUNDING_SHARE = 64 * DBL_EPSILON;

/* A stage's residual, which is also what the ledger misses: a share of the tolerance, within these limits. */
static const double STAGE_SHARE = 1e-3, LOOSEST_STAGE = 1e-8, TIGHTEST_STAGE = 1e-11;

/* The error needs only one digit. */
static const double ESTIMATE_REDUCTION = 0.1;

/* The next step aims below the limit, and changes by no more than these factors. */
static const double SAFETY = 0.9, MOST_GROWTH = 5, MOST_SHRINKING = 0.02;

/* As a share of their range, how far temperatures that start at absolute zero may ripple below it. */
static const double MOST_UNDERSHOOT = 0.01;

/* A step may stretch by this factor to land, so that rounding never leaves a sliver. */
static const double MOST_STRETCH = 1 + 1e-9;

/* As a share of the time, the shortest step whose stages are still distinct. */
static const double SHORTEST_STEP = 16 * DBL_EPSILON;

typedef struct {
  double start, dt, end;
  bool crosses_jump; /* of a face or the source, in so short a time that its error does not count */
  double heat[FLOWS];
  double lowest, highest, error; /* over both ends of the step */
} trial_step;

/* Leaves the temperatures from before the step in `start`, whether or not it converges. */
static treadle_status take_stages(implicit_solver *solver, trial_step *trial, double tolerance,
                                  implicit_outcome *outcome) {
  multigrid_job *job = &solver->job;
  heat_balance *balance = &job->balance;
  double stage_tolerance = fmin(LOOSEST_STAGE, fmax(TIGHTEST_STAGE, STAGE_SHARE * tolerance));
  double volume = mesh_cell_volume(&solver->body->grid);
  balance->inertia = 1 / (LAST_WEIGHT * trial->dt);
  TRY(solver_blend(solver, balance->start, balance->temperature, 0, NULL));
  for (int i = 0; i < RATES; i++) {
    bool is_last = i == RATES - 1;
    TRY(solver_set_time(solver, is_last ? trial->end : trial->start + TABLEAU[i].share_of_step * trial->dt));
    /* The last stage's first guess carries on in a straight line. */
    if (is_last) TRY(solver_blend(solver, balance->temperature, balance->start, 1 / TABLEAU[1].share_of_step, NULL));
    if (i > 0) TRY(solve_balance(solver, stage_tolerance, outcome));
    if (outcome->failure) return TREADLE_OK;

    pass_totals flows;
    job->known = TABLEAU[i].known, job->estimate = TABLEAU[i].estimate;
    TRY(solver_pass(solver, PASS_RATES, &flows));
    for (int way = 0; way < FLOWS; way++) trial->heat[way] += TABLEAU[i].weight * trial->dt * volume * flows.item[way];
  }
  return TREADLE_OK;
}

/* The error is whatever `known` holds. */
static treadle_status measure_range(implicit_solver *solver, trial_step *trial) {
  pass_totals totals;
  solver->job.target = solver->job.balance.known;
  TRY(solver_pass(solver, PASS_RANGE, &totals));
  trial->highest = totals.item[0], trial->lowest = -totals.item[1], trial->error = totals.item[2];
  return TREADLE_OK;
}

/* The third-order step is not L-stable, so the stages' matrix damps the difference as it damps the true error. */
static treadle_status measure_error(implicit_solver *solver, trial_step *trial, implicit_outcome *outcome) {
  double *error = solver->job.balance.known;
  pass_totals totals;
  TRY(solver_blend(solver, solver->levels[0].load, solver->job.balance.estimate, 0, &totals));
  TRY(solver_fill(solver, error, 0));
  double norm = sqrt(totals.item[0]);
  TRY(solve_linear(solver, error, norm, ESTIMATE_REDUCTION * norm, outcome));
  return measure_range(solver, trial);
}

/* Too long a step can radiate more heat than the body has. */
static bool is_physical(const implicit_solver *solver, const trial_step *trial) {
  double coldest = trial->lowest + solver->body->absolute_offset;
  return !solver->radiates || coldest >= -MOST_UNDERSHOOT * (trial->highest - trial->lowest);
}

static treadle_status undo(implicit_solver *solver) {
  return solver_blend(solver, solver->job.balance.temperature, solver->job.balance.start, 0, NULL);
}

static void commit(const trial_step *trial, implicit_clock *clock, heat_ledger *ledger) {
  for (int face = 0; face < FACES; face++) ledger->faces[face] += trial->heat[face];
  ledger->source += trial->heat[FLOW_SOURCE];
  ledger->held += trial->heat[FLOW_HELD];
  clock->time = trial->end;
  clock->last_dt = trial->dt;
  clock->steps++;
}

/* Its length is a difference of two times, so that the steps add up to the time exactly. */
static trial_step step_towards(double start, double dt, double until) {
  double end = start + dt * MOST_STRETCH >= until ? until : start + dt;
  return (trial_step){.start = start, .dt = end - start, .end = end};
}

static trial_step plan_step(const implicit_solver *solver, const implicit_clock *clock, double until,
                            double step_tolerance) {
  double dt = fmin(clock->next_dt, until - clock->time), shortest = SHORTEST_STEP * (clock->time + dt);
  forcing_question question = {clock->time, until, TABLEAU[1].share_of_step, step_tolerance, shortest / 4};
  double followed = forcing_longest_step(&solver->watch, &question, dt);
  trial_step trial = step_towards(clock->time, fmax(followed, shortest), until);
  trial.crosses_jump = followed < fmin(dt, shortest);
  return trial;
}

/* The error as a share of what is allowed. A rejected step also widens the scale: it shows what the temperatures are
 * about to do, which a body that starts level has no other way to know. */
static double judge(const implicit_solver *solver, const trial_step *trial, double step_tolerance,
                    implicit_clock *clock) {
  double scale = fmax(clock->scale, trial->highest - trial->lowest);
  if (is_physical(solver, trial)) clock->scale = scale;
  double rounding = ROUNDING_SHARE * fmax(fabs(trial->lowest), fabs(trial->highest)) + DBL_MIN;
  return trial->error / fmax(step_tolerance * scale, rounding);
}

static treadle_status step_under_control(implicit_solver *solver, double until, double tolerance, implicit_clock *clock,
                                         heat_ledger *ledger, implicit_outcome *outcome) {
  double step_tolerance = fmax(tolerance * fmin(1, STEP_SHARE * sqrt(tolerance)), ROUNDING_SHARE);
  if (clock->next_dt <= 0) clock->next_dt = until - clock->time;
  /* At time 0 a step could shrink for ever. */
  double shortest = SHORTEST_STEP * fmax(clock->time, DBL_EPSILON * clock->next_dt);
  for (;;) {
    trial_step trial = plan_step(solver, clock, until, step_tolerance);
    outcome->failure = NULL;
    TRY(take_stages(solver, &trial, tolerance, outcome));
    if (!outcome->failure) TRY(measure_error(solver, &trial, outcome));
    double excess = outcome->failure ? INFINITY : trial.crosses_jump ? 0 : judge(solver, &trial, step_tolerance, clock);
    double fitting = trial.dt * fmax(SAFETY / cbrt(excess), MOST_SHRINKING);
    if (excess <= 1) {
      /* A step that was cut short does not hold back the next. */
      clock->next_dt = fmin(fitting, fmax(MOST_GROWTH * trial.dt, clock->next_dt));
      commit(&trial, clock, ledger);
      return TREADLE_OK;
    }
    TRY(undo(solver));
    clock->next_dt = fitting;
    if (fitting < shortest) {
      if (!outcome->failure) outcome->failure = "no step is short enough to meet the tolerance";
      return TREADLE_OK;
    }
  }
}

treadle_status implicit_step(implicit_solver *solver, double until, double tolerance, implicit_clock *clock,
                             heat_ledger *ledger, implicit_outcome *outcome) {
  outcome->failure = NULL;
  if (until <= clock->time) return TREADLE_OK;
  if (tolerance > 0) return step_under_control(solver, until, tolerance, clock, ledger, outcome);

  trial_step trial = step_towards(clock->time, clock->next_dt, until);
  if (trial.dt <= 0) return FAIL(solver->context, TREADLE_ERROR_ARGUMENT, "the step is too short to change the time");
  /* Steps of one length share their matrix, although the times between them are rounded. */
  if (fabs(trial.dt - clock->next_dt) <= DBL_EPSILON * trial.end) trial.dt = clock->next_dt;
  TRY(take_stages(solver, &trial, 0, outcome));
  if (!outcome->failure && solver->radiates) {
    TRY(measure_range(solver, &trial));
    if (!is_physical(solver, &trial)) outcome->failure = "a step took the body below absolute zero; try a shorter one";
  }
  if (outcome->failure) return undo(solver);
  commit(&trial, clock, ledger);
  return TREADLE_OK;
}
