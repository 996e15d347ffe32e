/* Applies a rule to regions. Bound by double arithmetic: a point costs the formula, and a multiply and an add for each
 * of the rule's columns, which every warp reads through the first cache.
 *
 * A warp takes a region, and a lane every 32nd point; lane 0 then judges it. The outlines come from the host: one costs
 * little beside so many points, and compiling them would take seconds.
 *
 * Sample defines: DIMENSIONS=2 */
#include "backend/cuda/formula_kernels/formula.cuh"
#include "backend/cuda/formula_kernels/warp.cuh"
#include "backend/regions.h"

extern "C" __global__ void sum_regions(const double *parameters, region_rule rule, uint64_t seed, const double *boxes,
                                       int64_t count, const outline *outlines, assessment *results) {
  int64_t i = (int64_t{blockIdx.x} * blockDim.x + threadIdx.x) / WARP;
  if (i >= count) return;
  rule.dimensions = DIMENSIONS; /* so that loops unroll */
  const compiled_formula f(parameters);
  double box[2 * DIMENSIONS];
  for (int k = 0; k < 2 * DIMENSIONS; k++) box[k] = boxes[i * 2 * DIMENSIONS + k];
  const bool at_random = needs_sampling(&outlines[i], DIMENSIONS);
  const uint64_t key = at_random ? region_key(seed, box, DIMENSIONS) : 0;

  region_sums sums = {{}, 0, 0, rule.points};
  for (int point = lane_number(); point < rule.points; point += WARP) {
    double at[DIMENSIONS];
    for (int axis = 0; axis < DIMENSIONS; axis++)
      at[axis] = place_in(box[axis], box[DIMENSIONS + axis],
                          at_random ? random_offset(key, point, axis) : rule.offsets[axis * rule.points + point]);
    add_point(&rule, point, formula_value(f, at), at_random, &sums);
  }
  for (int column = 0; column < COLUMN_AXES + DIMENSIONS; column++)
    sums.columns[column] = warp_sum(sums.columns[column]);
  sums.mass = warp_sum(sums.mass);
  sums.bad_count = warp_sum(sums.bad_count);
  sums.first_bad = warp_least(sums.first_bad);
  if (lane_number() == 0) results[i] = judge_region(&rule, box, &sums, &outlines[i]);
}
