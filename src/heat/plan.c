#include "heat/plan.h"

#include "backend/gpu.h"
#include "heat/measure.h"

#define STEADY_TOLERANCE 1e-10
/* On a small grid, implicit steps cost nothing to speak of, so they are taken, and to an error far below the grid's
 * own. */
enum { SMALL_GRID_CELLS = 512 };
#define SMALL_GRID_TOLERANCE 1e-7
#define STEP_TOLERANCE 1e-5

/* At this share of the limit no cell overshoots its neighbours, even in a corner between fixed faces. */
#define SHARE_OF_STABLE (2.0 / 3)
#define MOST_STEPS 0x1p52
enum { LEAST_STEPS = 16 };

/* One CPU thread's seconds for each cell. */
#define PLAIN_STEP_SECONDS 2e-10
#define GENERAL_STEP_SECONDS 8e-10
#define FORMULA_UNIT_SECONDS 3e-10
#define IMPLICIT_STEP_SECONDS 5e-7
#define STEADY_SECONDS 5e-7

#define GPU_EXTRA_SECONDS 0.3
#define TURN_SECONDS 0.1
enum {
  CELLS_A_THREAD = 1 << 14,
  THREADS_A_GPU = 300,
  LEAST_GPU_CELLS = 1 << 12,        /* for explicit steps; fewer leave the card waiting on itself */
  LEAST_GPU_SOLVED_CELLS = 1 << 16, /* and for multigrid, on its launches */
  LEAST_TURN = 24,
  MOST_TURN = 3 << 16 /* steps; these are multiples of any depth of fusion */
};

static double step_seconds(const body *b) {
  bool is_plain = !b->conductivity.cells && !b->capacity.cells && !b->source.cells;
  double seconds = is_plain ? PLAIN_STEP_SECONDS : GENERAL_STEP_SECONDS;
  return b->moving_source ? GENERAL_STEP_SECONDS * 4 + formula_cost(b->moving_source) * FORMULA_UNIT_SECONDS : seconds;
}

/* Of a whole run under error control, whose steps go as the root of the tolerance. */
static double controlled_seconds(double tolerance) { return 1.6 / sqrt(tolerance) * IMPLICIT_STEP_SECONDS; }

static bool gpu_pays(const treadle_context *context, const mesh *grid, double seconds_a_cell, int64_t least_cells) {
  int64_t cells = mesh_cells(grid), threads = greatest(1, least(context->threads, cells / CELLS_A_THREAD));
  if (context->device != DEVICE_AUTO) return context->device == DEVICE_GPU;
  return cells >= least_cells && seconds_a_cell * (double)cells / (double)threads > GPU_EXTRA_SECONDS &&
         gpu_is_installed();
}

void heat_warm_up(treadle_context *context, const treadle_heat_case *problem, const mesh *grid) {
  double seconds = problem->steady ? STEADY_SECONDS : PLAIN_STEP_SECONDS * (double)greatest(0, problem->steps);
  if (gpu_pays(context, grid, seconds, LEAST_GPU_SOLVED_CELLS)) gpu_start(context);
}

static plan_method choose_method(const treadle_heat_case *problem, const body *b, double explicit_steps) {
  if (problem->method != HEAT_AUTO) return problem->method == HEAT_EXPLICIT ? PLAN_EXPLICIT : PLAN_IMPLICIT;
  if (!isnan(problem->rtol)) return PLAN_IMPLICIT;
  if (problem->is_float || problem->steps >= 0 || !isnan(problem->dt)) return PLAN_EXPLICIT;
  if (mesh_cells(&b->grid) <= SMALL_GRID_CELLS) return PLAN_IMPLICIT;
  return explicit_steps * step_seconds(b) > controlled_seconds(STEP_TOLERANCE) ? PLAN_IMPLICIT : PLAN_EXPLICIT;
}

/* `dt` is NaN if the case leaves it open. */
static treadle_status plan_explicit(treadle_context *context, const treadle_heat_case *problem, double steps,
                                    heat_plan *plan) {
  if (isnan(plan->dt)) plan->dt = isnan(problem->time) ? SHARE_OF_STABLE * plan->stable_step : problem->time / steps;
  if (isinf(plan->dt))
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "no step is too long for this body to be stable, so give dt");
  if (plan->dt <= plan->stable_step * (1 + 1e-12)) return TREADLE_OK;
  return FAIL(
      context, TREADLE_ERROR_ARGUMENT,
      "explicit steps of %.9g s are unstable: the limit is %.9g s. Take shorter ones, or choose method implicit",
      plan->dt, plan->stable_step);
}

treadle_status heat_make_plan(const heat_setup *setup, const body *b, heat_plan *plan) {
  treadle_context *context = setup->context;
  const treadle_heat_case *problem = setup->problem;
  if (problem->steady) {
    *plan = (heat_plan){
        PLAN_STEADY, .stable_step = NAN, .tolerance = isnan(problem->rtol) ? STEADY_TOLERANCE : problem->rtol,
        .wants_gpu = gpu_pays(context, &b->grid, STEADY_SECONDS, LEAST_GPU_SOLVED_CELLS) && b->grid.dimensions > 1};
    plan->wants_gpu |= context->device == DEVICE_GPU;
    return TREADLE_OK;
  }
  *plan = (heat_plan){.stable_step = heat_stable_step(b, context->threads), .dt = problem->dt};
  if (problem->steps > 0 && problem->time > 0) plan->dt = problem->time / (double)problem->steps;
  double steps = fmax(LEAST_STEPS, ceil(problem->time / (SHARE_OF_STABLE * plan->stable_step)));
  plan->method = choose_method(problem, b, steps);
  bool is_coarsened = mesh_cells(&setup->grid) < mesh_cells(&setup->given); /* and its step only a suggestion */
  if (plan->method == PLAN_EXPLICIT && is_coarsened && plan->dt > plan->stable_step) plan->dt = plan->stable_step;
  if (plan->method == PLAN_EXPLICIT) TRY(plan_explicit(context, problem, steps, plan));
  plan->end = isnan(problem->time) ? (double)problem->steps * plan->dt : problem->time;
  if (isnan(plan->dt)) {
    plan->dt = 0;
    double usual = mesh_cells(&b->grid) <= SMALL_GRID_CELLS ? SMALL_GRID_TOLERANCE : STEP_TOLERANCE;
    plan->tolerance = isnan(problem->rtol) ? usual : problem->rtol;
  }
  steps = plan->dt > 0 ? plan->end / plan->dt : 0;
  if (!(steps <= MOST_STEPS))
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the run would take %.3g steps, which is too many", steps);
  if (plan->method == PLAN_EXPLICIT)
    plan->wants_gpu = gpu_pays(context, &b->grid, steps * step_seconds(b), LEAST_GPU_CELLS);
  else
    plan->wants_gpu =
        gpu_pays(context, &b->grid, steps > 0 ? steps * IMPLICIT_STEP_SECONDS : controlled_seconds(plan->tolerance),
                 LEAST_GPU_SOLVED_CELLS);
  return TREADLE_OK;
}

int64_t heat_steps_a_turn(const body *b, bool on_gpu, int threads) {
  double steps = TURN_SECONDS * (on_gpu ? THREADS_A_GPU : threads) / (step_seconds(b) * (double)mesh_cells(&b->grid));
  int64_t turn = LEAST_TURN;
  while (turn < MOST_TURN && (double)turn < steps) turn *= 2;
  return turn;
}
