/* Steady solutions. */
#include "heat/implicit/solver.h"

/* Newton's method takes a few rounds from a guess within this factor of the right absolute temperature. */
static const double FAIR_GUESS = 2;

static bool has_fixed_temperature(const body *b) {
  for (int face = 0; face < FACES; face++)
    if (b->faces[face].kind == FACE_FIXED) return true;
  return b->held != NULL;
}

/* The faces' emission, in the units of a sum of heats over the cells. */
static treadle_status sum_emission(implicit_solver *solver, double *emission) {
  const body *b = solver->body;
  face_terms *values = solver->staging;
  const double time = 0;
  *emission = 0;
  for (int face = 0; face < FACES; face++) {
    if (b->faces[face].kind != FACE_EXCHANGING) continue;
    TRY(body_evaluate_face(solver->context, b, face, &time, 1, values));
    int64_t count = body_face_terms(b, face);
    double weight = (double)mesh_face_cells(&b->grid, face) / (double)count / mesh_spacing(&b->grid, face / 2);
    for (int64_t i = 0; i < count; i++) *emission += weight * values[i].emission;
  }
  return TREADLE_OK;
}

/* Near absolute zero radiation has no slope, and Newton's method would leap far too high, or have no matrix. So a poor
 * guess gives way to the level temperature that radiates all that the body would take in at absolute zero. */
static treadle_status improve_guess(implicit_solver *solver, implicit_outcome *outcome) {
  double offset = solver->body->absolute_offset, emission = 0;
  pass_totals intake, mean;
  solver->job.factor = -offset;
  TRY(solver_pass(solver, PASS_LEVEL, &intake));
  TRY(solver_pass(solver, PASS_MEAN, &mean));
  TRY(sum_emission(solver, &emission));
  if (intake.item[0] < 0) outcome->failure = "the body loses heat even at absolute zero";
  if (outcome->failure || emission == 0) return TREADLE_OK;
  double level = pow(intake.item[0] / emission, 0.25), guess = mean.item[0] / mean.item[1] + offset;
  if (guess > level / FAIR_GUESS && guess < level * FAIR_GUESS) return TREADLE_OK;
  return solver_fill(solver, solver->job.balance.temperature, level - offset);
}

treadle_status implicit_solve_steady(implicit_solver *solver, double tolerance, implicit_outcome *outcome) {
  outcome->failure = NULL;
  outcome->residual = 1;
  TRY(solver_set_time(solver, 0));
  if (solver->radiates && !has_fixed_temperature(solver->body)) TRY(improve_guess(solver, outcome));
  return outcome->failure ? TREADLE_OK : solve_balance(solver, tolerance, outcome);
}
