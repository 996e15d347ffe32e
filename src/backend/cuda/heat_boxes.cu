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
#include "backend/cuda/heat_frame.cuh"

#include <cuda_pipeline_primitives.h>

namespace {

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
