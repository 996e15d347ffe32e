/* What the dense kernels share: where a cell lies, whether it holds an entry, and where a sum goes. */
#pragma once

#include "backend/cuda/dense_layout.h"
#include "backend/cuda/kernel.cuh"

constexpr double NO_ENTRY = -0.0;

__device__ inline bool is_entry(float cell) { return __float_as_int(cell) != __float_as_int(float(NO_ENTRY)); }
__device__ inline bool is_entry(double cell) { return bits_of(cell) != bits_of(NO_ENTRY); }

/* Divides by a power of two. */
__device__ inline int64_t over(int64_t number, int power) { return number >> (__ffs(power) - 1); }

/* Where the given quad of a column lies, in quads. */
__device__ inline int64_t quad_place(const dense_layout &x, int64_t quad, int64_t column) {
  return (over(quad, x.depth) * x.columns + column) * x.depth + (quad & (x.depth - 1));
}

/* Indexing an array by a variable would move it out of the registers. */
template <class real> __device__ real pick(int i, real first, real second, real third, real fourth) {
  return i == 0 ? first : i == 1 ? second : i == 2 ? third : fourth;
}

/* Adds up the lanes whose numbers differ only in the bits from `first` up to, but without, `last`. */
template <class real, int N> __device__ void add_lanes(real (&sums)[N], int first, int last) {
#pragma unroll 1
  for (int distance = first; distance < last; distance *= 2)
#pragma unroll
    for (real &sum : sums) sum += __shfl_xor_sync(ALL_LANES, sum, distance);
}

template <class real>
__device__ real *part_of(const partial_sums &partial, const product_pass &pass, int64_t part, int k) {
  return static_cast<real *>(partial.sums) + (part * pass.columns.count + k) * partial.outputs;
}

template <class real>
__device__ void store_part(const partial_sums &partial, const product_pass &pass, int64_t part, int k, int64_t output,
                           real sum) {
  if (partial.sums)
    part_of<real>(partial, pass, part, k)[output] = sum;
  else
    store_output(pass, k, output, sum);
}
