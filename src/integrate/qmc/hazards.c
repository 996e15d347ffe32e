#include "integrate/qmc/hazards.h"

enum {
  LINE_POINTS = 2048, /* a front wider than these are apart is resolved by the first lattice that is judged */
  COARSE_STRIDE = 16,
  HALVINGS = 60
};

/* Growth is measured at three distances: the first, in units of the resolution, and two more, each further by the
 * ratio. Rounding then blurs an exponent by far less than the margin. */
#define NEAREST_DISTANCE 1024.0
#define DISTANCE_RATIO 16.0
#define EXPONENT_MARGIN 0.02

/* As a share of each range: a little more than the stretch over which 1 - cos(x) rounds to 0. */
#define LONE_RADIUS 0x1p-24

static double largest_bend(const double *values, int stride) {
  double largest = 0;
  for (int i = stride; i < LINE_POINTS - stride; i++)
    largest = fmax(largest, fabs(values[i - stride] - 2 * values[i] + values[i + stride]));
  return largest;
}

/* A finer stride leaves the second difference across a step as it was. It divides that at a kink by the ratio of the
 * strides, and that of a smooth curve by its square. */
static treadle_status scan_for_steps(qmc_run *run, const box_point *through, int axis, hazards *met) {
  double places[LINE_POINTS], values[LINE_POINTS], size = 0;
  for (int i = 0; i < LINE_POINTS; i++)
    places[i] = run_inside(run, axis, run->over->lower[axis] + run_range(run, axis) * i / (LINE_POINTS - 1));
  TRY(run_evaluate_line(run, NULL, through, axis, places, LINE_POINTS, values));
  for (int i = 0; i < LINE_POINTS; i++) size = fmax(size, fabs(values[i]));
  double rounding = LINE_POINTS * DBL_EPSILON * size;
  met->has_steps = largest_bend(values, 1) > largest_bend(values, COARSE_STRIDE) / 4 + rounding;
  return TREADLE_OK;
}

treadle_status hazards_scan_axes(qmc_run *run, const box_point *typical, hazards *met) {
  const formula *weighted = run->over->f.weighted;
  met->has_steps |= formula_may_jump(weighted);
  for (int v = 0; v < run->dimensions; v++) {
    if (!met->has_steps) TRY(scan_for_steps(run, typical, v, met));
    bool approaches[TREADLE_MOST_DIMENSIONS] = {false};
    approaches[v] = true;
    box_point face = *typical;
    face.x[v] = run->over->lower[v];
    TRY(hazards_weigh_singularity(run, &face, approaches, met));
    face.x[v] = run->over->upper[v];
    TRY(hazards_weigh_singularity(run, &face, approaches, met));
  }
  return TREADLE_OK;
}

/* Unequal, so that a move along several axes leaves a diagonal. */
static double slant(const qmc_run *run, int axis) { return 1 + M_SQRT1_2 * axis / run->dimensions; }

static treadle_status value_inwards(qmc_run *run, const box_point *centre, const bool *approaches, double steps,
                                    double *value) {
  box_point at = *centre;
  for (int v = 0; v < run->dimensions; v++) {
    double inwards = centre->x[v] - run->over->lower[v] < run_range(run, v) / 2 ? 1 : -1;
    if (approaches[v]) at.x[v] += inwards * steps * slant(run, v) * run_resolution(run, v);
    at.x[v] = run_inside(run, v, at.x[v]);
  }
  return run_evaluate(run, &at, value);
}

treadle_status hazards_weigh_singularity(qmc_run *run, const box_point *centre, const bool *approaches, hazards *met) {
  double values[3], volume = 1;
  for (int i = 0; i < 3; i++)
    TRY(value_inwards(run, centre, approaches, NEAREST_DISTANCE * pow(DISTANCE_RATIO, i), &values[i]));
  /* Differences cancel whatever smooth part there is. */
  double exponent = log((values[0] - values[1]) / (values[1] - values[2])) / log(DISTANCE_RATIO);
  if (!(fabs(values[0]) > 2 * fabs(values[2]) && exponent > 0 && isfinite(exponent))) return TREADLE_OK;

  int codimension = 0;
  for (int v = 0; v < run->dimensions; v++) {
    codimension += approaches[v];
    volume *= approaches[v] ? 2 * run_resolution(run, v) : run_range(run, v);
  }
  if (exponent > codimension - EXPONENT_MARGIN) {
    run_stop(run, TREADLE_UNRESOLVED, "the integral may diverge, for the integrand grows too fast", centre);
    return TREADLE_OK;
  }
  double mass = fabs(values[0]) * volume * pow(NEAREST_DISTANCE, exponent) * codimension / (codimension - exponent);
  if (mass > met->unreachable) met->unreachable_place = *centre;
  met->unreachable += mass;
  return TREADLE_OK;
}

static treadle_status has_finite_neighbours(qmc_run *run, const box_point *fault, bool *has) {
  *has = true;
  for (int side = -1; side <= 1; side += 2) {
    box_point at = *fault;
    for (int v = 0; v < run->dimensions; v++) {
      double reach = LONE_RADIUS * run_range(run, v), moved = fault->x[v] + side * reach * slant(run, v);
      at.x[v] = fmin(fmax(moved, run->over->lower[v] + reach), run->over->upper[v] - reach);
    }
    double value = 0;
    TRY(run_evaluate(run, &at, &value));
    *has = *has && isfinite(value);
  }
  return TREADLE_OK;
}

/* The last finite value on the way from `sound` to `fault`; NaN if there is none. */
static treadle_status value_at_edge(qmc_run *run, box_point fault, box_point sound, double *edge) {
  *edge = NAN;
  for (int i = 0; i < HALVINGS; i++) {
    box_point middle = fault;
    for (int v = 0; v < run->dimensions; v++) middle.x[v] += (sound.x[v] - fault.x[v]) / 2;
    double value = 0;
    TRY(run_evaluate(run, &middle, &value));
    *(isfinite(value) ? &sound : &fault) = middle;
    if (isfinite(value)) *edge = value;
  }
  return TREADLE_OK;
}

treadle_status hazards_judge_fault(qmc_run *run, const box_point *fault, const box_point *sound, double mass,
                                   bool *is_negligible) {
  /* Bounds follow exact arithmetic: they are empty where the formula has no meaning, but not where it overflows. */
  bool has_bounds = !run->over->f.callback, is_lone = false;
  bool has_meaning = has_bounds && !is_empty(run_bound_near(run, fault, 2));
  double edge = NAN, value = NAN;
  if (has_meaning || !has_bounds) TRY(has_finite_neighbours(run, fault, &is_lone));
  if (has_meaning && !is_lone) TRY(value_at_edge(run, *fault, *sound, &edge));
  *is_negligible = fabs(edge) * run_volume(run) < DBL_EPSILON * mass;
  if (is_lone || *is_negligible) return TREADLE_OK;
  TRY(run_evaluate(run, fault, &value));
  run_stop(run, TREADLE_NOT_FINITE, isnan(value) ? "the integrand is NaN" : "the integrand is infinite", fault);
  return TREADLE_OK;
}
