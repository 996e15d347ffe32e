/* The frame of a box of heat_boxes.cu: where its cells lie, and the ghosts that stand for the body's faces. */
#pragma once

#include "backend/cuda/heat_cell.cuh"

constexpr int BOX_WARPS = BOX_THREADS / WARP;

struct box_job {
  heat_grid grid;
  heat_trip trip;
  const heat_box *boxes;
  int count;
  box_memory memory;
  double *ledgers;
};

/* Where the stepped cells of a box lie along one axis. */
struct span {
  int64_t origin;
  int cells, own_first, own_cells;
  bool has_ghosts[2];
  float inverse, slots_inverse; /* of the cells, without and with the rim */

  __device__ void measure(const box_job &job, const heat_box &box, int axis) {
    const int64_t all = job.grid.cells[axis], first = box.first[axis];
    own_cells = box.size[axis];
    const bool periodic = is_periodic(job.grid, axis), spans = own_cells == all;
    own_first = box_margin(job.trip.steps, first, periodic, spans);
    cells = own_first + own_cells + box_margin(job.trip.steps, all - first - own_cells, periodic, spans);
    origin = first - own_first;
    has_ghosts[0] = periodic ? spans : origin == 0;
    has_ghosts[1] = periodic ? spans : origin + cells == all;

    inverse = 1.0f / float(cells), slots_inverse = 1.0f / float(cells + 2);
  }
  /* No margin is longer than a period. */
  __device__ int64_t place(const heat_grid &grid, int axis, int i) const {
    const int64_t all = grid.cells[axis], unwrapped = origin + i;
    return unwrapped + (unwrapped < 0 ? all : unwrapped >= all ? -all : 0);
  }
  __device__ bool owns(int i) const { return unsigned(i - own_first) < unsigned(own_cells); }
};

/* Takes the lowest digit off a number of a few thousand at most, for which a float's product is exact enough. */
__device__ inline int take_digit(int &number, int base, float inverse) {
  const int rest = int((float(number) + 0.5f) * inverse), digit = number - rest * base;
  number = rest;
  return digit;
}

/* A stepped cell: where it is in the body, and in shared memory. */
template <int DIMENSIONS> struct site {
  int64_t places[AXES] = {};
  int slot = 0;
  bool is_own = true;

  /* Cells are numbered over the axes other than `fixed_axis`, along which this one is at `fixed_index`. */
  __device__ site(const heat_grid &grid, const span *spans, int number, int fixed_axis = -1, int fixed_index = 0) {
    int stride = 1;
#pragma unroll
    for (int axis = 0; axis < DIMENSIONS; axis++) {
      const span &along = spans[axis];
      const int i = axis == fixed_axis ? fixed_index : take_digit(number, along.cells, along.inverse);
      places[axis] = along.place(grid, axis, i);
      slot += (i + 1) * stride;
      stride *= along.cells + 2;
      is_own &= along.owns(i);
    }
  }
  __device__ int64_t index(const heat_grid &grid, int64_t pitch) const {
    return places[0] + pitch * (places[1] + grid.cells[1] * places[2]);
  }
  __device__ int64_t cell(const heat_grid &grid) const { return index(grid, grid.cells[0]); }
};

template <class real> __device__ real value_or(const void *array, int64_t cell, double otherwise) {
  return array ? __ldg(static_cast<const real *>(array) + cell) : real(otherwise);
}

/* The ghosts that one thread sets. The faces that have any are dealt to the warps in turn; but a rod's ghost is set by
 * the one warp that reads it, which saves a barrier. */
template <class real, int DIMENSIONS> struct ghost_crew {
  struct ghost {
    int slot, copied_slot;
    const face_terms *terms; /* NULL if it only copies */
    real conductivity;
    bool is_own;
  };
  int face = -1, first = 0, stride = 0, count = 0;
  bool is_needed = false; /* by any thread */
  ghost earliest = {};    /* most threads have no other, so it is found once */

  __device__ ghost_crew(const box_job &job, const span *spans) {
    unsigned faces = 0;
    for (int f = 0; f < 2 * DIMENSIONS; f++) faces |= unsigned(spans[f / 2].has_ghosts[f % 2]) << f;
    is_needed = faces != 0;
    if (!is_needed) return;
    const int warp = threadIdx.x / WARP, lane = lane_number();
    if constexpr (DIMENSIONS == 1) {
      if (lane > 1 || !(faces >> lane & 1) || warp != lane * (spans[0].cells - 1) % BOX_THREADS / WARP) return;
      face = lane, stride = count = 1;
    } else {
      const int teams = __popc(faces), team = warp % teams;
      for (int skipped = 0; skipped < team; skipped++) faces &= faces - 1;
      face = __ffs(int(faces)) - 1;
      first = warp / teams * WARP + lane;
      stride = (BOX_WARPS - team + teams - 1) / teams * WARP;
      count = 1;
      for (int axis = 0; axis < DIMENSIONS; axis++) count *= axis == face / 2 ? 1 : spans[axis].cells;
    }
    if (first < count) earliest = find(job, spans, first);
  }

  __device__ void wait() const { DIMENSIONS == 1 ? __syncwarp() : __syncthreads(); }

  __device__ void record(double fluxes, double *ledger) const {
    if (DIMENSIONS > 1) fluxes = warp_sum(fluxes);
    if (face >= 0 && (DIMENSIONS == 1 || lane_number() == 0)) ledger[face] += fluxes;
  }

  __device__ ghost find(const box_job &job, const span *spans, int number) const {
    const heat_grid &grid = job.grid;
    const int axis = face / 2, length = spans[axis].cells;
    const site<DIMENSIONS> inside(grid, spans, number, axis, face % 2 * (length - 1));
    int outwards = face % 2 ? 1 : -1;
    for (int lower = 0; lower < DIMENSIONS - 1; lower++) outwards *= lower < axis ? spans[lower].cells + 2 : 1;

    const heat_face &wall = grid.faces[face];
    ghost found = {inside.slot + outwards, inside.slot, nullptr, 1, inside.is_own};
    if (wall.kind == FACE_PERIODIC) found.copied_slot -= (length - 1) * outwards;
    if (!wall.terms || (grid.held && grid.held[inside.cell(grid)])) return found;
    const int64_t face_cell = (axis == 0 ? inside.places[1] : inside.places[0]) +
                              grid.cells[axis == 0] * (axis == 2 ? inside.places[1] : inside.places[2]);
    found.terms = wall.terms + job.trip.first_step * wall.step_stride + face_cell * wall.cell_stride;
    found.conductivity = value_or<real>(grid.conductivities, inside.cell(grid), 1);
    return found;
  }

  /* Returns the sum of the fluxes into the box's own cells. */
  __device__ double set(const box_job &job, const span *spans, int step, real *slots) const {
    const heat_grid &grid = job.grid;
    double sum = 0;
    ghost next = earliest;
    for (int number = first; number < count;) {
      real value = slots[next.copied_slot];
      if (next.terms) {
        const heat_face &wall = grid.faces[face];
        const double inner = grid.inner[face / 2] * next.conductivity;
        const double flux = flow_through(wall.kind, next.terms[step * wall.step_stride], inner, grid.offset + value,
                                         grid.absolute_offset)
                                .flux;
        value = real(value + 2 * flux / inner);
        if (next.is_own) sum += flux;
      }
      slots[next.slot] = value;
      if (DIMENSIONS == 1) break;
      number += stride;
      if (number < count) next = find(job, spans, number);
    }
    return sum;
  }
};
