#include "heat/plan.h"

#include "backend/gpu.h"
#include "heat/implicit/forcing.h"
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
enum {
  LEAST_STEPS = 16,
  STEPS_A_STRETCH = 200 /* of the forcing, which Euler's method then follows to half a percent */
};

/* Euler's error falls as the steps, and on a coarse grid it exceeds the grid's own. So many are taken if they are
 * cheap. */
#define AMPLE_STEPS 1000
#define SPARE_SECONDS 0.02

/* From this share of the limit, the shortest wave that a fixed face stirs up hardly decays. */
#define RINGING_SHARE 0.99

/* One CPU thread's seconds for each cell. */
#define PLAIN_STEP_SECONDS 3e-10 /* these two are for each dimension */
#define GENERAL_STEP_SECONDS 8e-10
#define FORMULA_UNIT_SECONDS 3e-10
#define IMPLICIT_STEP_SECONDS 7e-7
#define STEADY_SECONDS 8e-7

#define GPU_EXTRA_SECONDS 0.3
#define TURN_SECONDS 0.1
enum {
  CELLS_A_THREAD = 1 << 14,
  THREADS_A_GPU = 300,
  LEAST_GPU_CELLS = 1 << 12,        /* for explicit steps; fewer leave the card waiting on itself */
  LEAST_GPU_SOLVED_CELLS = 1 << 13, /* and for multigrid, on its launches */
  LEAST_TURN = 24,
  MOST_TURN = 3 << 16 /* steps; these are multiples of any depth of fusion */
};

static double step_seconds(const body *b) {
  bool is_plain = !b->conductivity.cells && !b->capacity.cells && !b->source.cells;
  double seconds = b->grid.dimensions * (is_plain ? PLAIN_STEP_SECONDS : GENERAL_STEP_SECONDS);
  return b->moving_source ? GENERAL_STEP_SECONDS * 4 + formula_cost(b->moving_source) * FORMULA_UNIT_SECONDS : seconds;
}

/* Of a whole run under error control, whose steps go as the root of the tolerance. */
static double controlled_seconds(double tolerance) { return 1 / sqrt(tolerance) * IMPLICIT_STEP_SECONDS; }

static bool gpu_pays(const treadle_context *context, const mesh *grid, double seconds_a_cell, int64_t least_cells) {
  int64_t cells = mesh_cells(grid), threads = greatest(1, least(context->threads, cells / CELLS_A_THREAD));
  if (context->device != DEVICE_AUTO) return context->device == DEVICE_GPU;
  return cells >= least_cells && seconds_a_cell * (double)cells / (double)threads > GPU_EXTRA_SECONDS &&
         gpu_is_installed();
}

void heat_warm_up(treadle_context *context, const treadle_heat_case *problem, const mesh *grid) {
  double seconds =
      problem->steady ? STEADY_SECONDS : PLAIN_STEP_SECONDS * grid->dimensions * (double)greatest(0, problem->steps);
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

static bool varies_in_time(const body *b) {
  bool varies = b->source_pulse || b->moving_source;
  for (int face = 0; face < FACES; face++) varies |= b->faces[face].varies_in_time;
  return varies;
}

static void warn_of_step(treadle_context *context, const body *b, const heat_plan *plan, double stretch) {
  bool has_fixed_face = false;
  for (int face = 0; face < FACES; face++) has_fixed_face |= b->faces[face].kind == FACE_FIXED;
  if (plan->dt > stretch / 2)
    notify(context, TREADLE_WARNING,
           "steps of %.3g s are too long to follow the faces or the source, which change within %.3g s", plan->dt,
           stretch);
  if (plan->method == PLAN_EXPLICIT && has_fixed_face && plan->dt > RINGING_SHARE * plan->stable_step)
    notify(context, TREADLE_WARNING,
           "at the stable limit, cells beside a fixed face swing from step to step; up to %.9g s they do not",
           SHARE_OF_STABLE * plan->stable_step);
}

static treadle_status plan_steady(treadle_context *context, const treadle_heat_case *problem, const body *b,
                                  heat_plan *plan) {
  int64_t least_cells = b->grid.dimensions > 1 ? LEAST_GPU_SOLVED_CELLS : INT64_MAX;
  *plan =
      (heat_plan){PLAN_STEADY, .stable_step = NAN, .tolerance = isnan(problem->rtol) ? STEADY_TOLERANCE : problem->rtol,
                  .wants_gpu = gpu_pays(context, &b->grid, STEADY_SECONDS, least_cells)};
  return TREADLE_OK;
}

/* The explicit steps to take over `time`, where the case leaves them open. */
static double open_steps(const body *b, double time, double stable_step, double stretch) {
  double longest = SHARE_OF_STABLE * stable_step;
  if (varies_in_time(b)) longest = fmin(longest, fmin(stretch, time) / STEPS_A_STRETCH);
  double affordable = floor(fmin(AMPLE_STEPS, SPARE_SECONDS / (step_seconds(b) * (double)mesh_cells(&b->grid))));
  return fmax(fmax(LEAST_STEPS, affordable), ceil(time / longest * (1 - 1e-12)));
}

static bool timed_run_wants_gpu(const treadle_context *context, const body *b, const heat_plan *plan, double steps) {
  if (b->moving_source) return context->device == DEVICE_GPU; /* the host evaluates it for every step */
  if (plan->method == PLAN_EXPLICIT) return gpu_pays(context, &b->grid, steps * step_seconds(b), LEAST_GPU_CELLS);
  double seconds = steps > 0 ? steps * IMPLICIT_STEP_SECONDS : controlled_seconds(plan->tolerance);
  return gpu_pays(context, &b->grid, seconds, LEAST_GPU_SOLVED_CELLS);
}

treadle_status heat_make_plan(const heat_setup *setup, const body *b, heat_plan *plan) {
  treadle_context *context = setup->context;
  const treadle_heat_case *problem = setup->problem;
  if (problem->steady) return plan_steady(context, problem, b, plan);
  *plan = (heat_plan){.stable_step = heat_stable_step(b, context->threads), .dt = problem->dt};
  if (problem->steps > 0 && problem->time > 0) plan->dt = problem->time / (double)problem->steps;
  double stretch = INFINITY, span = problem->time;
  if (isnan(span)) span = (double)problem->steps * (isnan(plan->dt) ? plan->stable_step : plan->dt);
  bool is_known = true;
  if (isnan(problem->rtol) && isfinite(span)) TRY(forcing_shortest_stretch(context, b, span, &stretch, &is_known));
  double steps = open_steps(b, problem->time, plan->stable_step, stretch);
  plan->method = choose_method(problem, b, is_known ? steps : INFINITY);
  bool is_coarsened = mesh_cells(&setup->grid) < mesh_cells(&setup->given); /* and its step only a suggestion */
  if (plan->method == PLAN_EXPLICIT && is_coarsened && plan->dt > plan->stable_step) plan->dt = plan->stable_step;
  if (plan->method == PLAN_EXPLICIT) TRY(plan_explicit(context, problem, steps, plan));
  if (!is_coarsened) warn_of_step(context, b, plan, stretch);
  plan->end = isnan(problem->time) ? (double)problem->steps * plan->dt : problem->time;
  if (isnan(plan->dt)) {
    plan->dt = 0;
    double usual = mesh_cells(&b->grid) <= SMALL_GRID_CELLS ? SMALL_GRID_TOLERANCE : STEP_TOLERANCE;
    plan->tolerance = isnan(problem->rtol) ? usual : problem->rtol;
  }
  steps = plan->dt > 0 ? plan->end / plan->dt : 0;
  if (!(steps <= MOST_STEPS))
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the run would take %.3g steps, which is too many: the limit is %.3g",
                steps, MOST_STEPS);
  plan->wants_gpu = timed_run_wants_gpu(context, b, plan, steps);
  return TREADLE_OK;
}

int64_t heat_steps_a_turn(const body *b, bool on_gpu, int threads) {
  double steps = TURN_SECONDS * (on_gpu ? THREADS_A_GPU : threads) / (step_seconds(b) * (double)mesh_cells(&b->grid));
  int64_t turn = LEAST_TURN;
  while (turn < MOST_TURN && (double)turn < steps) turn *= 2;
  return turn;
}
