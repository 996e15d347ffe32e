/* What kernels share: launching, wide loads and sums in a fixed order. */
#pragma once

#include "backend/cuda/block_sums.cuh"
#include "backend/cuda/launch.h"
#include "backend/values.h"

#include <type_traits>

/* Runs at least `threads` threads, in whole blocks; none if that is 0. */
template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), int64_t threads, cudaStream_t stream, Arguments... arguments) {
  if (threads > 0) kernel<<<unsigned(divide_up(threads, BLOCK)), BLOCK, 0, stream>>>(arguments...);
  return cudaGetLastError();
}

/* The first of 0 to count - 1 that is not `below`, or `count`. All that are come first. */
template <class Test> __device__ int64_t first_not(int64_t count, Test below) {
  int64_t low = 0, high = count;
  while (low < high) {
    int64_t middle = (low + high) / 2;
    if (below(middle))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* N numbers that move in as few instructions as their size allows. */
template <class T, int N> struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) bundle {
  T item[N];
  __device__ T &operator[](int i) { return item[i]; }
  __device__ const T &operator[](int i) const { return item[i]; }
};

template <int N, class T> __device__ bundle<T, N> load(const T *array, int64_t bundle_number) {
  return reinterpret_cast<const bundle<T, N> *>(array)[bundle_number];
}

template <int N, class T> __device__ void store(T *array, int64_t bundle_number, const bundle<T, N> &numbers) {
  reinterpret_cast<bundle<T, N> *>(array)[bundle_number] = numbers;
}

/* For the matrix, which is read once and should not push the vectors out of the cache. */
template <int N, class T> __device__ bundle<T, N> load_once(const T *array, int64_t bundle_number) {
  constexpr int BYTES = sizeof(bundle<T, N>);
  using word = std::conditional_t<BYTES == 16, uint4, std::conditional_t<BYTES == 8, uint2, unsigned>>;
  word bits = __ldcs(reinterpret_cast<const word *>(array) + bundle_number);
  bundle<T, N> numbers;
  memcpy(&numbers, &bits, BYTES);
  return numbers;
}

/* N of the matrix's values. Loading and using them are apart so that many loads can be in flight. */
template <class real, int N> struct value_bundle {
  static constexpr bool EXACT = sizeof(real) == sizeof(double);
  bundle<float, N> high;
  bundle<int32_t, N> low;

  __device__ void load(const split_values &values, int64_t bundle_number) {
    high = load_once<N>(values.high, bundle_number);
    if (EXACT) low = load_once<N>(values.low, bundle_number);
  }
  __device__ real get(int i, bool raw, bool squared) const {
    real value = EXACT ? real(value_join(high[i], low[i], raw)) : high[i];
    return squared ? value * value : value;
  }
};

__device__ inline void store_value(const split_values &values, int64_t at, double value) {
  split_value halves = value_split(value, values.raw);
  values.high[at] = halves.high;
  if (values.low) values.low[at] = halves.low;
}

template <class real> __host__ __device__ real *column_of(const vectors &block, int column) {
  return static_cast<real *>(block.data) + column * block.stride;
}

/* Writes the result for the pass's k-th column. */
template <class real> __device__ void store_output(const product_pass &pass, int k, int64_t output, real sum) {
  int column = pass.columns.member[k];
  real *out = column_of<real>(pass.out, column) + output;
  if (pass.scale.data) sum *= column_of<real>(pass.scale, column)[output];
  sum *= real(pass.times);
  *out = pass.kept != 0 ? sum + real(pass.kept) * *out : sum;
}
