/* Sums a formula over strips of a grid; backend/grid_layout.h explains the terms.
 *
 * It reads no memory, and is bound by double arithmetic: besides the formula's own, one instruction a point for the
 * abscissa, one for the sum, and three for each batch. A formula's last product fuses with the sum, so x^2 takes two.
 *
 *   launch   blocks take equal shares of its strips, and each writes its sums straight to the host's memory
 *   block    a thread takes every BLOCK_THREADS-th strip, and adds it to compensated sums in registers
 *   strip    batches of BATCH points, unrolled, so that an abscissa is one multiply-add from the batch's first
 *
 * Sample defines: BLOCK_THREADS=384 DIMENSIONS=3 PARAMETERS=1 RUNS=129 BATCH=2 */
#include "backend/cuda/formula_kernels/formula.cuh"
#include "backend/grid_layout.h"

constexpr int WARP = 32, LAST_AXIS = DIMENSIONS - 1;
constexpr unsigned ALL_LANES = ~0U;

template <class T, int N> struct array { T item[N]; };

/* Leaves a product as its two factors until it is used. Within the formula nothing fuses, so values keep the CPU's
 * roundings; only the sum that takes the result may. */
struct factoring_algebra : plain_algebra {
  struct number {
    double left, right;
    __forceinline__ number(double first, double second = 1) : left(first), right(second) {}
    __forceinline__ operator double() const { return left * right; }
  };
  static __forceinline__ number MULTIPLY(double a, double b, double) { return {a, b}; }
  static __forceinline__ number SQUARE(double a, double, double) { return {a, a}; }
  static __forceinline__ number CUBE(double a, double, double) { return {a * a, a}; }
};

struct strip_sums {
  double sum = 0, mass = 0;
};

/* A batch is so short a stretch that its sum's size serves for the sum of its sizes. */
__forceinline__ strip_sums sum_batches(const compiled_formula &f, const grid_piece &strip, double spacing, double *at) {
  strip_sums total;
  const double stride = strip.step * spacing;
  double position = strip.position;
#pragma unroll 1
  for (int left = strip.count; left >= BATCH; left -= BATCH, position += BATCH * strip.step) {
    const double first = at[LAST_AXIS] = fma(position, spacing, strip.origin);
    double sum = formula_value(f, at);
#pragma unroll
    for (int k = 1; k < BATCH; k++) {
      at[LAST_AXIS] = fma(double(k), stride, first);
      const factoring_algebra::number value = f.walk<factoring_algebra>(at);
      sum = fma(value.left, value.right, sum);
    }
    total.sum += sum;
    total.mass += fabs(sum);
  }
  return total;
}

/* The points that fill no batch; or all of them again, to find the one at fault, if the sum is not finite. */
__forceinline__ strip_sums sum_strip(const compiled_formula &f, const grid_piece &strip, double spacing, double *at,
                                     int64_t row, grid_fault *fault) {
  strip_sums batches, rest;
  int done = 0;
  if (BATCH > 1) batches = sum_batches(f, strip, spacing, at), done = strip.count / BATCH * BATCH;
  if (!isfinite(batches.sum)) batches = {}, done = 0;
#pragma unroll 1
  for (int k = done; k < strip.count; k++) {
    const double x = at[LAST_AXIS] = fma(fma(double(k), strip.step, strip.position), spacing, strip.origin);
    const double value = formula_value(f, at);
    if (!isfinite(value)) grid_note_fault(fault, {row, x, value});
    rest.sum += value;
    rest.mass += fabs(value);
  }
  return {batches.sum + rest.sum, batches.mass + rest.mass};
}

template <class T> __forceinline__ T from_lane_above(T value, int distance) {
  return __shfl_down_sync(ALL_LANES, value, distance);
}

/* Leaves the warp's sums in its first lane. A tree's rounding is too small to be worth compensating. */
__forceinline__ void reduce_warp(grid_sums &sums) {
  for (int distance = WARP / 2; distance > 0; distance /= 2) {
    sums.sum.rounded += from_lane_above(sums.sum.rounded, distance);
    sums.coarse_sum.rounded += from_lane_above(sums.coarse_sum.rounded, distance);
    sums.mass += from_lane_above(sums.mass, distance);
  }
  grid_fault &fault = sums.fault;
  if (__all_sync(ALL_LANES, fault.row == NO_FAULT)) return;
#pragma unroll 1
  for (int distance = WARP / 2; distance > 0; distance /= 2)
    grid_note_fault(&fault, {from_lane_above(fault.row, distance), from_lane_above(fault.x, distance),
                             from_lane_above(fault.value, distance)});
}

__forceinline__ void reduce_block(grid_sums sums, grid_sums *result) {
  constexpr int WARPS = BLOCK_THREADS / WARP, WORDS = sizeof(grid_sums) / sizeof(int64_t);
  __shared__ grid_sums of_warp[WARPS];
  sums.sum = {compensated_value(sums.sum), 0};
  sums.coarse_sum = {compensated_value(sums.coarse_sum), 0};
  reduce_warp(sums);
  if (threadIdx.x % WARP == 0) of_warp[threadIdx.x / WARP] = sums;
  __syncthreads();
  if (threadIdx.x >= WARP) return;
  sums = threadIdx.x < WARPS ? of_warp[threadIdx.x] : grid_sums_empty();
  reduce_warp(sums);
  if (threadIdx.x == 0) of_warp[0] = sums;
  __syncwarp();
  /* A word from each thread makes one transfer over the bus, where one thread's stores would make several. */
  if (threadIdx.x < WORDS) {
    int64_t word;
    memcpy(&word, reinterpret_cast<const int64_t *>(of_warp) + threadIdx.x, sizeof word);
    reinterpret_cast<int64_t *>(result)[threadIdx.x] = word;
  }
}

/* The grid comes as arguments, so that the launch needs no copy before it. A long formula may have all the registers.
 */
extern "C" __global__ void __launch_bounds__(BLOCK_THREADS, BATCH > 1 ? 2 : 1)
    sum_grid(const __grid_constant__ grid_shape shape, const __grid_constant__ array<grid_axis, DIMENSIONS> axes,
             const __grid_constant__ array<grid_run, RUNS> runs,
             const __grid_constant__ array<double, PARAMETERS> parameters, int64_t first_strip, int64_t last_strip,
             int64_t block_strips, grid_sums *block_sums) {
  const compiled_formula f(parameters.item);
  grid_sums sums = grid_sums_empty();
  __shared__ grid_fault faults[BLOCK_THREADS]; /* seldom touched, so not worth registers */
  faults[threadIdx.x] = sums.fault;
  const int64_t first = first_strip + blockIdx.x * block_strips, last = least(last_strip, first + block_strips);
  for (int64_t number = first + threadIdx.x; number < last; number += BLOCK_THREADS) {
    const int64_t piece = DIMENSIONS == 1 ? number : number / shape.rows;
    const int64_t row = DIMENSIONS == 1 ? 0 : number - piece * shape.rows;
    grid_piece strip = grid_piece_at(&shape, &axes.item[LAST_AXIS], runs.item, piece);
    double at[DIMENSIONS];
    int64_t digits = row;
#pragma unroll
    for (int axis = LAST_AXIS - 1; axis >= 0; axis--) {
      const int64_t higher = axis == 0 ? 0 : digits / shape.nodes;
      const grid_node node = grid_node_at(&shape, &axes.item[axis], runs.item, digits - higher * shape.nodes);
      at[axis] = node.x;
      strip.weight *= node.weight;
      strip.coarse_weight *= node.coarse_weight;
      digits = higher;
    }
    const strip_sums found = sum_strip(f, strip, axes.item[LAST_AXIS].spacing, at, row, &faults[threadIdx.x]);
    grid_add_strip(&sums, &strip, found.sum, found.mass);
  }
  sums.fault = faults[threadIdx.x];
  reduce_block(sums, &block_sums[blockIdx.x]);
}
