/* Reductions over a whole warp, in a fixed order. Every lane gets the result. */
#pragma once

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = ~0U;

__forceinline__ int lane_number() { return threadIdx.x % WARP; }

template <class number> __forceinline__ number warp_sum(number value) {
  for (int distance = WARP / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(ALL_LANES, value, distance);
  return value;
}

__forceinline__ int warp_least(int value) {
  for (int distance = WARP / 2; distance > 0; distance /= 2)
    value = min(value, __shfl_xor_sync(ALL_LANES, value, distance));
  return value;
}
