/* Richardson's estimate, from the same case on about half the cells along each axis. */
#include "heat/run.h"

#include "base/threads.h"
#include "heat/measure.h"

#include <stdlib.h>

/* Roache's factor for a known order. A material's edge that misses the cells' sides lowers the order, and the true
 * error may then be three times the estimate. */
#define SAFETY 1.25

enum { LEAST_CELLS = 4, CELLS_A_THREAD = 1 << 12 };

static treadle_heat_case coarse_case(const heat_run *fine, double ratio) {
  treadle_heat_case problem = *fine->setup.problem;
  problem.output_count = 0;
  problem.snapshots = problem.history_times = (case_schedule){0};
  problem.history = problem.checkpoint = problem.restart = problem.rescue = NULL;
  problem.checkpoint_every = 0;
  if (problem.steady) return problem;
  bool is_explicit = fine->plan.method == PLAN_EXPLICIT;
  problem.method = is_explicit ? HEAT_EXPLICIT : HEAT_IMPLICIT;
  problem.time = fine->progress.time;
  problem.steps = -1;
  /* A run's error in time goes as its tolerance, which is to grow as the mesh's error does. */
  if (fine->plan.tolerance > 0) problem.rtol = fine->plan.tolerance * ratio * ratio;
  /* Likewise for a given step. */
  problem.dt = fine->plan.dt > 0 ? fine->plan.dt * (is_explicit ? ratio * ratio : ratio) : NAN;
  return problem;
}

typedef struct {
  const heat_run *run;
  face_state faces;
} solution;

static double difference_at(const solution *pair, const double *centre, double fine_cells_away) {
  double place[AXES], values[2];
  for (int axis = 0; axis < AXES; axis++) {
    const mesh *fine = &pair[0].run->b.grid;
    bool is_coarsened = fine->cells[axis] != pair[1].run->b.grid.cells[axis];
    place[axis] = centre[axis] + (is_coarsened ? fine_cells_away * mesh_spacing(fine, axis) : 0);
  }
  for (int i = 0; i < 2; i++)
    values[i] = heat_probe(&pair[i].run->b, &pair[i].faces, &pair[i].run->temperatures, place);
  return values[0] - values[1];
}

/* Interpolating the fine field to a coarse centre errs as much as the scheme does. Interpolating the coarse one to the
 * fine centres beside it errs three times as much, and so this blend cancels both. */
static double largest_difference(const solution *pair, int threads) {
  const mesh *grid = &pair[1].run->b.grid;
  double largest = 0;
#pragma omp parallel for num_threads(threads_for(threads, mesh_cells(grid), CELLS_A_THREAD)) reduction(max : largest)
  for (int64_t cell = 0; cell < mesh_cells(grid); cell++) {
    double centre[AXES];
    int64_t rest = cell;
    for (int axis = 0; axis < AXES; rest /= grid->cells[axis++])
      centre[axis] = ((double)(rest % grid->cells[axis]) + 0.5) * mesh_spacing(grid, axis);
    double beside = difference_at(pair, centre, -0.5) + difference_at(pair, centre, 0.5);
    largest = fmax(largest, fabs(6 * difference_at(pair, centre, 0) + beside) / 8);
  }
  return largest;
}

static treadle_status compare(const heat_run *fine, heat_run *coarse, double ratio, const double *probes,
                              double *probe_errors, double *field_error) {
  /* A held region ends at the centres of its last cells, which is an error of first order. */
  double unused = 0, factor = SAFETY / ((fine->b.held ? ratio : ratio * ratio) - 1);
  TRY(heat_run_open(coarse));
  TRY(heat_run_solve(coarse, &unused));
  if (coarse->outcome.failure) return FAIL(fine->setup.context, TREADLE_ERROR_INPUT, "%s", coarse->outcome.failure);
  TRY(heat_run_probe(coarse, probe_errors));
  for (int i = 0; i < fine->setup.problem->probe_count; i++)
    probe_errors[i] = factor * fabs(probe_errors[i] - probes[i]);
  treadle_context *context = fine->setup.context;
  solution pair[2] = {{.run = fine}, {.run = coarse}};
  treadle_status status = TREADLE_OK;
  for (int i = 0; i < 2 && status == TREADLE_OK; i++)
    status = face_state_make(context, &pair[i].run->b, fine->progress.time, &pair[i].faces);
  if (status == TREADLE_OK) *field_error = factor * largest_difference(pair, context->threads);
  for (int i = 0; i < 2; i++) face_state_release(&pair[i].faces);
  return status;
}

treadle_status heat_estimate_error(const heat_run *fine, const double *probes, double *probe_errors,
                                   double *field_error) {
  treadle_context *context = fine->setup.context;
  heat_run coarse = {.setup = fine->setup};
  double ratio = INFINITY;
  for (int axis = 0; axis < AXES; axis++) {
    int64_t *cells = &coarse.setup.grid.cells[axis];
    if (*cells < LEAST_CELLS && axis < fine->b.grid.dimensions)
      notify(context, TREADLE_WARNING, "the error estimate leaves out the %c axis, which has too few cells to halve",
             "xyz"[axis]);
    if (*cells < LEAST_CELLS) continue;
    *cells /= 2;
    ratio = fmin(ratio, (double)fine->b.grid.cells[axis] / (double)*cells);
  }
  treadle_heat_case problem = coarse_case(fine, ratio);
  coarse.setup.problem = &problem;
  treadle_status status = isinf(ratio) ? FAIL(context, TREADLE_ERROR_INPUT, "there are too few cells")
                                       : compare(fine, &coarse, ratio, probes, probe_errors, field_error);
  heat_run_release(&coarse);
  if (status != TREADLE_ERROR_INPUT && status != TREADLE_ERROR_ARGUMENT) return status;
  notify(context, TREADLE_WARNING, "no error estimate could be made on a coarser grid: %s", context->message);
  return TREADLE_OK;
}
