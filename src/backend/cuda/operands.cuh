/* The loop of sweep_operands.h. Bound by memory: 4 to 24 bytes an element.
 *
 * A block takes a tile at a time. Each thread loads several bundles of 16 bytes, BLOCK bundles apart, before it uses
 * the first. Columns that are not aligned are dealt out in the same way, so their sums have the same bits. */
#pragma once

#include "backend/cuda/kernel.cuh"
#include "backend/sweep_operands.h"

constexpr int BUNDLE_BYTES = 16;

/* Bundles of each operand that a thread has in flight. With half as many, an H100 scales 8% and takes a dot product
 * 6% more slowly. */
__host__ __device__ constexpr int operand_depth(bool is_sum) { return is_sum ? 4 : 2; }

inline int64_t operand_tile(const sweep *job) {
  return BLOCK * operand_depth(sweep_is_compensated(job->kind)) * (BUNDLE_BYTES / number_bytes(job->operand.x.type));
}

template <int N, bool ALIGNED, class real> __device__ bundle<real, N> load_any(const real *array, int64_t number) {
  bundle<real, N> numbers;
  if constexpr (ALIGNED)
    numbers = load<N>(array, number);
  else
    for (int k = 0; k < N; k++) numbers[k] = array[number * N + k];
  return numbers;
}

template <int N, bool ALIGNED, class real>
__device__ void store_any(real *array, int64_t number, const bundle<real, N> &numbers) {
  if constexpr (ALIGNED)
    store<N>(array, number, numbers);
  else
    for (int k = 0; k < N; k++) array[number * N + k] = numbers[k];
}

/* Takes bundles of N numbers from `first` up to `last`. */
template <class real, int N, bool ALIGNED>
__device__ __forceinline__ void operand_bundles(sweep_kind kind, const sweep_operands &own, double factor,
                                                int64_t first, int64_t last, compensated &sum) {
  constexpr number_type TYPE = sizeof(real) == sizeof(double) ? FLOAT64 : FLOAT32;
  const bool is_sum = sweep_is_compensated(kind);
  const int depth = N == 1 ? 1 : operand_depth(is_sum);
  const int64_t tile = depth * BLOCK;
#pragma unroll 1
  for (int64_t start = first + blockIdx.x * tile + threadIdx.x; start < last; start += gridDim.x * tile) {
    bundle<real, N> x[operand_depth(true)] = {}, y[operand_depth(true)] = {};
#pragma unroll
    for (int d = 0; d < depth; d++) {
      if (start + d * BLOCK >= last) continue;
      x[d] = load_any<N, ALIGNED>(column_of<real>(own.x, 0), start + d * BLOCK);
      if (sweep_reads_y(kind)) y[d] = load_any<N, ALIGNED>(column_of<real>(own.y, 0), start + d * BLOCK);
    }
#pragma unroll
    for (int d = 0; d < depth; d++) {
      bundle<real, N> out;
#pragma unroll
      for (int k = 0; k < N; k++) {
        const double result = operand_element(kind, factor, x[d][k], y[d][k]);
        if (is_sum) sum = operand_add(TYPE, sum.rounded, sum.lost, result);
        out[k] = real(result);
      }
      if (!is_sum && start + d * BLOCK < last)
        store_any<N, ALIGNED>(column_of<real>(own.out, 0), start + d * BLOCK, out);
    }
  }
}

template <class real>
__device__ __forceinline__ sweep_sums operand_column(sweep_kind kind, const sweep_operands &own, double factor,
                                                     int64_t length) {
  constexpr int N = BUNDLE_BYTES / sizeof(real);
  compensated sum = {};
  if ((uintptr_t(own.x.data) | uintptr_t(own.y.data) | uintptr_t(own.out.data)) % BUNDLE_BYTES == 0)
    operand_bundles<real, N, true>(kind, own, factor, 0, length / N, sum);
  else
    operand_bundles<real, N, false>(kind, own, factor, 0, length / N, sum);
  operand_bundles<real, 1, true>(kind, own, factor, length / N * N, length, sum);
  return terms(sum.rounded, sum.lost, 0);
}

/* The whole grid shares the column, and a thread finds its own part. */
static __device__ __forceinline__ sweep_sums operand_loop(sweep_kind kind, number_type type, const sweep_operands *own,
                                                          double factor, int64_t, int64_t length) {
  return type == FLOAT64 ? operand_column<double>(kind, *own, factor, length)
                         : operand_column<float>(kind, *own, factor, length);
}
