/* Selecting items without atomics: mark each with a bit, sum the bits word by word, and every item knows its place. */
#pragma once

#include "backend/cuda/kernel.cuh"

template <class Test> static __global__ void mark(mark_set marks, Test is_marked) {
  int64_t i = thread_number();
  unsigned bits = __ballot_sync(ALL_LANES, i < marks.count && is_marked(i));
  if (lane_number() != 0 || i >= marks.count) return;
  marks.bits[i / WARP] = bits;
  marks.before[i / WARP] = __popc(bits);
}

__device__ inline bool has_mark(const mark_set &marks, int64_t i) { return marks.bits[i / WARP] >> i % WARP & 1; }

__device__ inline int64_t marks_before(const mark_set &marks, int64_t i) {
  return marks.before[i / WARP] + __popc(marks.bits[i / WARP] & ((1U << i % WARP) - 1));
}
