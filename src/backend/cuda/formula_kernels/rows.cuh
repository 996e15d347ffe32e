/* The rows of a sweep, by bisection. Bound by double arithmetic, about equally in a panel's points and its outline.
 *
 * A warp takes a row, and keeps a stack of the panels that are not yet good enough. In each round it takes up to 16
 * from the top and cuts them into 32, so that every lane has one even beside a jump. A row that needs more than this
 * gives, such as a singularity away from 0, is left for the host.
 *
 * Sample defines: WARPS=4 */
#include "backend/cuda/formula_kernels/outline.cuh"
#include "backend/cuda/formula_kernels/warp.cuh"
#include "backend/regions.h"

constexpr int STACK_PANELS = 256, MOST_PASSES = 3;

/* A panel may have its width's share of half the tolerance, and at least this share. */
constexpr double LEAST_SHARE = 1.0 / 1024;

/* However small a pole is, its error must fall to this share with a cut, to show that it can be integrated. */
constexpr double POLE_FALL = 0.95;

struct panel {
  double box[2], value;
  double spike; /* its error if it shows a pole, and else 0 */
};

struct row_sums {
  double value, error, mass;
};

static assessment assess_panel(const compiled_formula &f, const row_task &task, const region_rule &rule,
                               const double *box) {
  region_sums sums = {};
#pragma unroll 1
  for (int point = 0; point < rule.points; point++) {
    double at = place_in(box[0], box[1], rule.offsets[point]);
    add_point(&rule, point, formula_value(f, &at), false, &sums);
  }
  outline shape = formula_outline(f, box[0], box[1]);
  assessment found = judge_region(&rule, box, &sums, &shape);
  if (magnitude(between(box[0], box[1])) > task.rim) found.error += RIM_WEIGHT * found.mass;
  return found;
}

/* The part that a lane takes of a panel. Neighbours compute their common end alike. */
static panel part_of(const panel &whole, int part, int parts) {
  double step = (whole.box[1] - whole.box[0]) / parts;
  return {{whole.box[0] + part * step, part + 1 < parts ? whole.box[0] + (part + 1) * step : whole.box[1]},
          whole.value / parts,
          whole.spike};
}

/* With no `known_tolerance`, it follows the value as that is found. False if it gave up. */
static bool bisect(const compiled_formula &f, const row_task &task, const region_rule &rule, const double *box,
                   double known_tolerance, panel *stack, int &regions, row_sums &total) {
  const int lane = lane_number();
  double value = 0, error = 0, spread = 0, mass = 0, guess = 0;
  if (lane == 0) stack[0] = {{box[0], box[1]}, 0, 0};
  for (int height = 1; height > 0;) {
    __syncwarp();
    const int taken = 1 << (31 - __clz(min(height, WARP / 2))), parts = WARP / taken;
    height -= taken;
    panel own = part_of(stack[height + lane / parts], lane % parts, parts);
    regions += WARP;
    if (regions > task.most_regions || __any_sync(ALL_LANES, is_too_narrow(own.box[0], own.box[1]))) return false;

    const assessment found = assess_panel(f, task, rule, own.box);
    if (__any_sync(ALL_LANES, found.bad_point >= 0 || !isfinite(found.value))) return false;
    guess += warp_sum(found.value - own.value);
    double tolerance = known_tolerance > 0 ? known_tolerance
                                           : allowed_error(task.absolute_tolerance, task.relative_tolerance, guess, 0);
    double share = fmax((own.box[1] - own.box[0]) / (box[1] - box[0]), LEAST_SHARE) / 2;
    const bool may_diverge = found.is_spiked && !(found.error <= POLE_FALL * own.spike);
    const bool is_good = !may_diverge && (found.error + found.spread <= tolerance * share || found.is_noisy);
    if (is_good) {
      value += found.value;
      error += found.error;
      spread = hypot(spread, found.spread);
      mass += found.mass;
    }
    const unsigned others = __ballot_sync(ALL_LANES, !is_good);
    if (height + __popc(others) > STACK_PANELS) return false;
    own.value = found.value;
    own.spike = found.is_spiked ? found.error : 0;
    __syncwarp();
    if (!is_good) stack[height + __popc(others & ((1U << lane) - 1))] = own;
    height += __popc(others);
  }
  for (int distance = WARP / 2; distance > 0; distance /= 2)
    spread = hypot(spread, __shfl_xor_sync(ALL_LANES, spread, distance));
  total.value = warp_sum(value);
  total.mass = warp_sum(mass);
  total.error = warp_sum(error) + __shfl_sync(ALL_LANES, spread, 0) + 4 * DBL_EPSILON * total.mass;
  return true;
}

extern "C" __global__ void __launch_bounds__(WARPS *WARP)
    settle_rows(row_task task, region_rule rule, int parameter_count) {
  __shared__ panel stacks[WARPS][STACK_PANELS];
  const int64_t row = int64_t{blockIdx.x} * WARPS + threadIdx.x / WARP;
  if (row >= task.count) return;
  rule.dimensions = 1;
  const compiled_formula f(task.parameters + row * parameter_count);
  const double box[2] = {task.boxes[2 * row], task.boxes[2 * row + 1]};
  settled_row result = {};
  row_sums total;
  double known_tolerance = 0;
  for (int pass = 0; pass < MOST_PASSES && !result.is_settled; pass++) {
    if (!bisect(f, task, rule, box, known_tolerance, stacks[threadIdx.x / WARP], result.regions, total)) break;
    double tolerance = allowed_error(task.absolute_tolerance, task.relative_tolerance, total.value, total.mass);
    result = {total.value, total.error, result.regions, total.error <= tolerance};
    known_tolerance = tolerance / (pass ? 64 : 4);
  }
  if (lane_number() == 0) task.results[row] = result;
}
