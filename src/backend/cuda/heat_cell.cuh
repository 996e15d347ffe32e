/* One step of one cell, for tiles and boxes alike:
 *
 *   T += rate * (heating * pulse + the sum over the axes of weight * bend)
 *   bend = share above * (T above - T) - share below * (T - T below)
 *
 * A face's share is its conductivity over the cell's own, so within one material it is exactly 1, and a tile that
 * leaves it out gets the same bits. Only differences are scaled: a constant field stays constant, and T is rounded once
 * a step. Every fused multiply and add is written out, and the build lets the compiler make no others. */
#pragma once

#include "backend/cuda/heat_launch.h"
#include "backend/cuda/kernel.cuh"

template <class real> __device__ real bend(real rise_below, real rise_above) { return rise_above - rise_below; }

template <class real> __device__ real bend(real rise_below, real rise_above, real share_below, real share_above) {
  return fma(share_above, rise_above, -(share_below * rise_below));
}

/* Takes the axes in order. That of x has the weight 1. */
template <class real> __device__ real add_bend(real curvature, real weight, real bend_along_axis) {
  return fma(weight, bend_along_axis, curvature);
}

template <bool HEATED, class real>
__device__ real stepped(real cell, real curvature, real rate, real heating, real pulse) {
  return fma(rate, HEATED ? fma(heating, pulse, curvature) : curvature, cell);
}

template <class real> __device__ real pulse_at(const heat_grid &grid, const heat_trip &trip, int step) {
  return grid.pulses ? real(grid.pulses[trip.first_step + step]) : 1;
}

__device__ inline bool is_periodic(const heat_grid &grid, int axis) {
  return grid.faces[2 * axis].kind == FACE_PERIODIC;
}

__device__ inline int64_t fold(const heat_grid &grid, int axis, int64_t place) {
  return fold_into(place, grid.cells[axis], is_periodic(grid, axis));
}
