/* Many steps of any body, a box at a time. A cell costs one write and two reads an axis of shared memory each step,
 * which is the bound; a small grid is bound by the barriers, one to three a step.
 *
 *   g g g g g g g g        o  the box's own cells, which are stored and counted in the ledger
 *   g o o o o m m r        m  its margin, stepped too, and spoilt by one more cell each step
 *   g o o o o m m r        r  the rim, which is only read
 *   g m m m m m m r        g  ghosts, where the rim lies beyond a face of the body: each step sets them so that plain
 *   r r r r r r r r           conduction from them brings what wall.h says
 *
 * A thread keeps its cells and their coefficients in registers, and shows the cells to its neighbours in shared memory.
 * Each warp also tends the ghosts of one face, so a cell's step has no branch for them. */
#include "backend/cuda/heat_cell.cuh"

#include <cuda_pipeline_primitives.h>

namespace {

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
__device__ int take_digit(int &number, int base, float inverse) {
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

template <class real, int DIMENSIONS, bool MIXED> struct box_cell {
  int slot;
  uint8_t held;
  real value, rate, heating, conductivity;
  real shares[MIXED ? 2 * DIMENSIONS : 1];

  /* Only loads, so that those of all a thread's cells are in flight together. */
  __device__ void read(const heat_grid &grid, const site<DIMENSIONS> &at) {
    const int64_t cell = at.cell(grid);
    slot = at.slot;
    held = grid.held ? __ldg(grid.held + cell) : 0;
    rate = value_or<real>(grid.rates, cell, 1);
    heating = value_or<real>(grid.heatings, cell, grid.heating);
    if constexpr (MIXED) {
      const real *own = static_cast<const real *>(grid.conductivities) + cell;
      conductivity = __ldg(own);
      int64_t stride = 1;
#pragma unroll
      for (int axis = 0; axis < DIMENSIONS; stride *= grid.cells[axis++]) {
        const int64_t last = grid.cells[axis] - 1, across = is_periodic(grid, axis) ? last * stride : 0;
        shares[2 * axis] = __ldg(own + (at.places[axis] == 0 ? across : -stride));
        shares[2 * axis + 1] = __ldg(own + (at.places[axis] == last ? -across : stride));
      }
    }
  }

  /* A held cell has the rate 0, and shares that make its curvature the heat that it takes. */
  __device__ void prepare(const real *slots, real pace) {
    value = slots[slot];
    rate *= held ? 0 : pace;
    if constexpr (MIXED)
      for (real &share : shares) share = 2 * share / (share + conductivity) * (held ? conductivity : 1);
  }

  __device__ real curvature(const real *slots, const int *strides, const real *weights) const {
    real sum = 0;
#pragma unroll
    for (int axis = 0; axis < DIMENSIONS; axis++) {
      const real below = value - slots[slot - strides[axis]], above = slots[slot + strides[axis]] - value;
      real along = bend(below, above);
      if constexpr (MIXED) along = bend(below, above, shares[2 * axis], shares[2 * axis + 1]);
      sum = axis == 0 ? along : add_bend(sum, weights[axis], along);
    }
    return sum;
  }
};

/* Starts to copy the box and its rim. A ghost's slot takes the cell beside it for now. */
template <class real, int DIMENSIONS> __device__ void fill_slots(const box_job &job, const span *spans, real *slots) {
  int count = 1;
  for (int axis = 0; axis < DIMENSIONS; axis++) count *= spans[axis].cells + 2;
  for (int slot = threadIdx.x; slot < count; slot += BOX_THREADS) {
    int64_t places[AXES] = {};
#pragma unroll
    for (int axis = 0, number = slot; axis < DIMENSIONS; axis++) {
      const span &along = spans[axis];
      const int i = take_digit(number, along.cells + 2, along.slots_inverse) - 1;
      places[axis] =
          along.place(job.grid, axis, min(max(i, along.has_ghosts[0] - 1), along.cells - along.has_ghosts[1]));
    }
    const int64_t index = places[0] + job.grid.pitch * (places[1] + job.grid.cells[1] * places[2]);
    __pipeline_memcpy_async(slots + slot, static_cast<const real *>(job.trip.from) + index, sizeof(real));
  }
  __pipeline_commit();
}

template <int CELLS, class Visitor> __device__ void for_cells(Visitor visit) {
#pragma unroll
  for (int k = 0; k < CELLS; k++) visit(k);
}

/* Adds to the warp's own ledger. A thread with too few cells repeats its first, but neither shows nor counts it. */
template <class real, int DIMENSIONS, bool MIXED, int CELLS>
__device__ void step_box(const box_job &job, const span *spans, int count, real *slots, double *ledger) {
  const int strides[AXES] = {1, spans[0].cells + 2, DIMENSIONS == 3 ? (spans[0].cells + 2) * (spans[1].cells + 2) : 0};
  const real weights[AXES] = {1, real(job.grid.weights[1]), real(job.grid.weights[2])};

  const int mine = (count - int(threadIdx.x) + BOX_THREADS - 1) / BOX_THREADS;
  const auto site_of = [&](int k) {
    return site<DIMENSIONS>(job.grid, spans,
                            k < mine ? threadIdx.x + k * BOX_THREADS : min(int(threadIdx.x), count - 1));
  };

  fill_slots<real, DIMENSIONS>(job, spans, slots);
  box_cell<real, DIMENSIONS, MIXED> cells[CELLS];
  unsigned own = 0, own_held = 0;
  for_cells<CELLS>([&](int k) {
    const site<DIMENSIONS> at = site_of(k);
    cells[k].read(job.grid, at);
    own |= unsigned(at.is_own && k < mine) << k;
  });
  const ghost_crew<real, DIMENSIONS> ghosts(job, spans);
  __pipeline_wait_prior(0);
  __syncthreads();
  for_cells<CELLS>([&](int k) {
    cells[k].prepare(slots, real(job.trip.pace));
    if (cells[k].held) own_held |= own & 1U << k;
  });

  /* The second sheet's rim is never filled: by then, what it reaches is spoilt anyway. */
  int to_other_sheet = (job.memory.sheets - 1) * job.memory.slots;
  double through_face = 0, into_held = 0;
  for (int step = 0;;) {
    const real pulse = pulse_at<real>(job.grid, job.trip, step);
    if (ghosts.is_needed) {
      through_face += ghosts.set(job, spans, step, slots);
      ghosts.wait();
    }
    if (mine > 0)
      for_cells<CELLS>([&](int k) {
        const real curvature = cells[k].curvature(slots, strides, weights);
        if (own_held >> k & 1) into_held += curvature;
        cells[k].value = stepped<true>(cells[k].value, curvature, cells[k].rate, cells[k].heating, pulse);
      });
    if (++step == job.trip.steps) break;
    if (to_other_sheet == 0) __syncthreads();
    slots += to_other_sheet, to_other_sheet = -to_other_sheet;
    for_cells<CELLS>([&](int k) {
      if (k < mine) slots[cells[k].slot] = cells[k].value;
    });
    __syncthreads();
  }

  for_cells<CELLS>([&](int k) {
    if (own >> k & 1) static_cast<real *>(job.trip.to)[site_of(k).index(job.grid, job.grid.pitch)] = cells[k].value;
  });
  if (ghosts.is_needed) ghosts.record(through_face, ledger);
  if (job.grid.held) into_held = warp_sum(into_held);
  if (lane_number() == 0) ledger[HELD_ENTRY] += into_held;
}

template <class real, int DIMENSIONS, bool MIXED>
__global__ void __launch_bounds__(BOX_THREADS) step_boxes(const __grid_constant__ box_job job) {
  extern __shared__ double slot_memory[];
  __shared__ double ledgers[BOX_WARPS][LEDGER_ENTRIES];
  __shared__ span spans[DIMENSIONS];
  real *slots = reinterpret_cast<real *>(slot_memory);
  if (lane_number() < LEDGER_ENTRIES) ledgers[threadIdx.x / WARP][lane_number()] = 0;
  for (int box = blockIdx.x; box < job.count; box += gridDim.x) {
    if (threadIdx.x < DIMENSIONS) spans[threadIdx.x].measure(job, job.boxes[box], threadIdx.x);
    __syncthreads();
    int count = 1;
    for (const span &along : spans) count *= along.cells;
    constexpr int MOST_CELLS = box_thread_cells(sizeof(real) == sizeof(float), MIXED);
    if (count <= SMALL_BOX_THREAD_CELLS * BOX_THREADS)
      step_box<real, DIMENSIONS, MIXED, SMALL_BOX_THREAD_CELLS>(job, spans, count, slots, ledgers[threadIdx.x / WARP]);
    else
      step_box<real, DIMENSIONS, MIXED, MOST_CELLS>(job, spans, count, slots, ledgers[threadIdx.x / WARP]);
    __syncthreads();
  }
  if (threadIdx.x >= LEDGER_ENTRIES) return;
  double sum = 0;
  for (const auto &ledger : ledgers) sum += ledger[threadIdx.x];
  job.ledgers[blockIdx.x * LEDGER_ENTRIES + threadIdx.x] += sum;
}

using box_kernel = void (*)(box_job);

template <class real, bool MIXED> box_kernel kernel_among(int dimensions) {
  if (dimensions == 1) return step_boxes<real, 1, MIXED>;
  return dimensions == 2 ? step_boxes<real, 2, MIXED> : step_boxes<real, 3, MIXED>;
}

template <class real> cudaError_t launch_typed(cudaStream_t stream, int blocks, const box_job &job) {
  const box_kernel kernel =
      (job.grid.conductivities ? kernel_among<real, true> : kernel_among<real, false>)(job.grid.dimensions);
  kernel<<<min(blocks, job.count), BOX_THREADS, job.memory.sheets * job.memory.slots * sizeof(real), stream>>>(job);
  return cudaGetLastError();
}

} // namespace

cudaError_t launch_heat_boxes(cudaStream_t stream, int blocks, const heat_grid *grid, const heat_trip *trip,
                              const heat_box *boxes, int count, box_memory memory, double *ledgers) {
  return (grid->is_float ? launch_typed<float> : launch_typed<double>)(stream, blocks,
                                                                       {*grid, *trip, boxes, count, memory, ledgers});
}
