/* Many steps of one material, with the cells in registers. A cell costs 3 operations a step for each axis, and one read
 * and one write a trip. A rod's trip is deep enough to be bound by arithmetic; a plate's and a block's feel both.
 *
 * A rod's tile is a warp, whose lanes each hold a run of cells for the whole trip. A plate's tile is a warp and a
 * block's is a block of threads; these stream along the last axis, one slice behind for each step:
 *
 *   slice     n-3   n-2   n-1    n
 *   step 0                 #  <- loaded        A step keeps its newest slice, #, and the rise that led to it.
 *   step 1           #  <- *                   The slice that comes in, *, completes the stencil.
 *   step 2     #  <- *
 *   stored     *
 *
 * Neighbours along x come by shuffles, and those of other warps along y through shared memory. What is missing at a
 * tile's edge spoils one more cell of its margin each step. */
#include "backend/cuda/heat_cell.cuh"

namespace {

template <class real, int DIMENSIONS>
constexpr tile_shape SHAPE = tile_shape_for(DIMENSIONS, sizeof(real) == sizeof(float));

struct tile_job {
  heat_grid grid;
  heat_trip trip;
  heat_tiling tiling;
  const heat_medium *media;
  int64_t first_tile;
};

/* The bends of a run of cells along x, whose ends have their neighbours in the next lanes. */
template <class real, int N> __device__ bundle<real, N> bends_along_x(const bundle<real, N> &run) {
  const real before = __shfl_up_sync(ALL_LANES, run[N - 1], 1), after = __shfl_down_sync(ALL_LANES, run[0], 1);
  bundle<real, N> bends;
  real below = run[0] - before;
#pragma unroll
  for (int i = 0; i < N; i++) {
    const real above = (i + 1 < N ? run[i + 1] : after) - run[i];
    bends[i] = bend(below, above);
    below = above;
  }
  return bends;
}

template <class real, bool HEATED>
__global__ void __launch_bounds__(WARP) step_rod(const __grid_constant__ tile_job job) {
  constexpr int RUN = SHAPE<real, 1>.columns, DEPTH = SHAPE<real, 1>.depth, LOADED = WARP * RUN;
  const int64_t tile = job.first_tile + blockIdx.x, origin = tile * (LOADED - 2 * DEPTH) - DEPTH;
  const heat_medium medium = job.media[tile];
  if (medium.rate < 0) return;

  /* Memory is read a line at a time, and turned into runs here. A gap after each run spreads them over the banks. */
  __shared__ real stage[WARP * (RUN + 1)];
  const int lane = threadIdx.x;
  const auto in_line = [&](int line) -> real & { return stage[line * WARP + line * WARP / RUN + lane]; };
  const real *from = static_cast<const real *>(job.trip.from);
  if (origin >= 0 && origin + LOADED <= job.grid.cells[0]) {
#pragma unroll
    for (int line = 0; line < RUN; line++) in_line(line) = from[origin + lane + line * WARP];
  } else {
#pragma unroll 1
    for (int line = 0; line < RUN; line++) in_line(line) = from[fold(job.grid, 0, origin + lane + line * WARP)];
  }
  __syncwarp();
  bundle<real, RUN> run;
#pragma unroll
  for (int i = 0; i < RUN; i++) run[i] = stage[lane * (RUN + 1) + i];

  const real rate = real(medium.rate) * real(job.trip.pace), heating = real(medium.heating);
#pragma unroll 2
  for (int step = 0; step < job.trip.steps; step++) {
    const real pulse = pulse_at<real>(job.grid, job.trip, step);
    const bundle<real, RUN> bends = bends_along_x(run);
#pragma unroll
    for (int i = 0; i < RUN; i++) run[i] = stepped<HEATED>(run[i], bends[i], rate, heating, pulse);
  }

#pragma unroll
  for (int i = 0; i < RUN; i++) stage[lane * (RUN + 1) + i] = run[i];
  __syncwarp();
  static_assert(DEPTH % WARP == 0, "the margins are whole lines");
  real *to = static_cast<real *>(job.trip.to) + origin + lane;
  const int left = int(least(LOADED, job.grid.cells[0] - origin)) - lane;
#pragma unroll
  for (int line = DEPTH / WARP; line < RUN - DEPTH / WARP; line++)
    if (line * WARP < left) to[line * WARP] = in_line(line);
}

/* A thread's part of every slice of a plate or a block. The plan keeps a slice under 4 GB. */
template <class real, int DIMENSIONS> struct patch {
  static constexpr int COLUMNS = SHAPE<real, DIMENSIONS>.columns, ROWS = SHAPE<real, DIMENSIONS>.rows;
  static constexpr int WARPS = SHAPE<real, DIMENSIONS>.warps, DEPTH = SHAPE<real, DIMENSIONS>.depth;
  using row = bundle<real, COLUMNS>;
  struct slice {
    row rows[ROWS];
  };
  static_assert(ROW_MULTIPLE % COLUMNS == 0 && DEPTH % COLUMNS == 0, "a row is aligned, and is stored whole or not");

  unsigned columns[COLUMNS], row_starts[ROWS]; /* in bytes */
  bool is_straight;                            /* no column is folded */
  int stored_rows;

  __device__ patch(const tile_job &job, int tile_x, int tile_y) {
    const int within_x = lane_number() * COLUMNS - DEPTH, x = tile_x * job.tiling.size[0] + within_x;
    const int within_y = int(threadIdx.x) / WARP * ROWS - DEPTH, y = tile_y * job.tiling.size[1] + within_y;
    for (int i = 0; i < COLUMNS; i++) columns[i] = unsigned(fold(job.grid, 0, x + i) * sizeof(real));
    for (int j = 0; j < ROWS; j++)
      row_starts[j] = DIMENSIONS == 3 ? unsigned(fold(job.grid, 1, y + j) * job.grid.pitch * sizeof(real)) : 0;
    is_straight = x >= 0 && x + COLUMNS <= job.grid.cells[0];
    stored_rows = within_x >= 0 && within_x < job.tiling.size[0] && x < job.grid.cells[0];
    static_assert(DEPTH % ROWS == 0, "a warp is in the margin or out of it");
    if (DIMENSIONS == 3) stored_rows *= within_y >= 0 && within_y < job.tiling.size[1] ? int(job.grid.cells[1]) - y : 0;
  }

  __device__ slice read(const char *from) const {
    slice cells;
    if (is_straight) {
      for (int j = 0; j < ROWS; j++)
        cells.rows[j] = *reinterpret_cast<const row *>(from + (row_starts[j] + columns[0]));
    } else {
      for (int j = 0; j < ROWS; j++)
        for (int i = 0; i < COLUMNS; i++)
          cells.rows[j][i] = *reinterpret_cast<const real *>(from + (row_starts[j] + columns[i]));
    }
    return cells;
  }

  /* Into the second cache, which takes no registers. */
  __device__ void prefetch(const char *from) const {
    for (int j = 0; j < ROWS; j++) asm volatile("prefetch.global.L2 [%0];" ::"l"(from + (row_starts[j] + columns[0])));
  }

  __device__ void write(char *to, const slice &cells) const {
    for (int j = 0; j < ROWS; j++)
      if (j < stored_rows) *reinterpret_cast<row *>(to + (row_starts[j] + columns[0])) = cells.rows[j];
  }
};

/* The first and last row of each warp of a block's tile, at each step. */
template <class Patch> struct seams {
  typename Patch::row rows[Patch::DEPTH][Patch::WARPS][2][WARP];

  __device__ void publish(const typename Patch::slice *newest) {
    __syncthreads();
#pragma unroll
    for (int step = 0; step < Patch::DEPTH; step++) {
      rows[step][threadIdx.x / WARP][0][lane_number()] = newest[step].rows[0];
      rows[step][threadIdx.x / WARP][1][lane_number()] = newest[step].rows[Patch::ROWS - 1];
    }
    __syncthreads();
  }

  template <class real>
  __device__ void add_bends(int step, const typename Patch::slice &cells, real weight,
                            typename Patch::slice &sums) const {
    const unsigned warp = threadIdx.x / WARP;
    const auto before = rows[step][(warp - 1) % Patch::WARPS][1][lane_number()];
    const auto after = rows[step][(warp + 1) % Patch::WARPS][0][lane_number()];
#pragma unroll
    for (int i = 0; i < Patch::COLUMNS; i++) {
      real below = cells.rows[0][i] - before[i];
#pragma unroll
      for (int j = 0; j < Patch::ROWS; j++) {
        const real above = (j + 1 < Patch::ROWS ? cells.rows[j + 1][i] : after[i]) - cells.rows[j][i];
        sums.rows[j][i] = add_bend(sums.rows[j][i], weight, bend(below, above));
        below = above;
      }
    }
  }
};

template <class real, int DIMENSIONS, bool HEATED>
__global__ void __launch_bounds__(WARP *patch<real, DIMENSIONS>::WARPS)
    stream_slices(const __grid_constant__ tile_job job) {
  using part = patch<real, DIMENSIONS>;
  using slice = typename part::slice;
  constexpr int LAST = DIMENSIONS - 1, DEPTH = part::DEPTH;
  constexpr int AHEAD = DIMENSIONS == 2 ? 3 : 1;      /* slices on their way to the registers, */
  constexpr int PREFETCHED = DIMENSIONS == 2 ? 8 : 2; /* and to the cache: enough to cover memory's delay */
  const unsigned tile = unsigned(job.first_tile) + blockIdx.x, across = unsigned(job.tiling.counts[0]);
  const unsigned in_slice = DIMENSIONS == 3 ? across * unsigned(job.tiling.counts[1]) : across;
  const heat_medium medium = job.media[tile];
  if (medium.rate < 0) return;

  const part mine(job, int(tile % across), int(tile % in_slice / across));
  const int slices = int(job.grid.cells[LAST]);
  const int first = int(tile / in_slice) * job.tiling.size[LAST];
  const int end = min(first + job.tiling.size[LAST], slices), last_read = min(end + DEPTH, slices) - 1;
  const unsigned stride = unsigned(job.grid.pitch * (DIMENSIONS == 3 ? job.grid.cells[1] : 1) * sizeof(real));
  const auto read = [&](int n) {
    const int beyond = n < 0 ? -slices : slices,
              folded = is_periodic(job.grid, LAST) ? n - beyond : slices + beyond - 1 - n;
    return mine.read(static_cast<const char *>(job.trip.from) +
                     uint64_t{stride} * unsigned(unsigned(n) < unsigned(slices) ? n : folded));
  };

  /* A short trip passes its cells through the remaining steps at the rate 0. */
  real rates[DEPTH], pulses[DEPTH];
#pragma unroll
  for (int step = 0; step < DEPTH; step++) {
    rates[step] = step < job.trip.steps ? real(medium.rate) * real(job.trip.pace) : 0;
    pulses[step] = step < job.trip.steps ? pulse_at<real>(job.grid, job.trip, step) : 0;
  }
  const real heating = real(medium.heating), weight_y = real(job.grid.weights[1]),
             weight = real(job.grid.weights[LAST]);

  __shared__ std::conditional_t<DIMENSIONS == 3, seams<part>, char> between_warps;
  static_assert(sizeof between_warps <= TILE_SHARED_BYTES);
  slice newest[DEPTH] = {}, rises[DEPTH] = {}, coming[AHEAD];
  for (int i = 0; i < AHEAD; i++) coming[i] = read(first - DEPTH + i);

  /* Each slice moves the pipeline's registers round by one step. Unrolling a whole turn saves moves and spills. */
  static_assert((DEPTH + 1) % AHEAD == 0);
  for (int turn = first - DEPTH;; turn += DEPTH + 1) {
#pragma unroll
    for (int phase = 0; phase <= DEPTH; phase++) {
      const int n = turn + phase;
      if (n >= end + DEPTH) return;
      slice cells = coming[phase % AHEAD];
      coming[phase % AHEAD] = read(n + AHEAD);
      mine.prefetch(static_cast<const char *>(job.trip.from) +
                    uint64_t{stride} * min(unsigned(n + PREFETCHED), unsigned(last_read)));
      __syncwarp(); /* lanes that folded their loads must not be left to shuffle apart */
      if constexpr (DIMENSIONS == 3) between_warps.publish(newest);
#pragma unroll
      for (int step = 0; step < DEPTH; step++) {
        const slice middle = newest[step];
        newest[step] = cells;
        slice sums;
#pragma unroll
        for (int j = 0; j < part::ROWS; j++) sums.rows[j] = bends_along_x(middle.rows[j]);
        if constexpr (DIMENSIONS == 3) between_warps.add_bends(step, middle, weight_y, sums);
#pragma unroll
        for (int k = 0; k < part::ROWS * part::COLUMNS; k++) {
          const int j = k / part::COLUMNS, i = k % part::COLUMNS;
          const real rise = cells.rows[j][i] - middle.rows[j][i];
          const real curvature = add_bend(sums.rows[j][i], weight, bend(rises[step].rows[j][i], rise));
          rises[step].rows[j][i] = rise;
          cells.rows[j][i] = stepped<HEATED>(middle.rows[j][i], curvature, rates[step], heating, pulses[step]);
        }
      }
      if (n - DEPTH >= first)
        mine.write(static_cast<char *>(job.trip.to) + uint64_t{stride} * unsigned(n - DEPTH), cells);
    }
  }
}

template <class real>
__global__ void copy_rows(const real *from, real *to, int64_t count, int64_t width, int64_t pitch, bool pads) {
  const int64_t cell = thread_number(), padded = cell / width * pitch + cell % width;
  if (cell < count) to[pads ? padded : cell] = from[pads ? cell : padded];
}

using tile_kernel = void (*)(tile_job);

template <class real, bool HEATED> tile_kernel kernel_among(int dimensions) {
  if (dimensions == 1) return step_rod<real, HEATED>;
  return dimensions == 2 ? stream_slices<real, 2, HEATED> : stream_slices<real, 3, HEATED>;
}

tile_kernel kernel_for(const heat_grid &grid) {
  if (grid.is_float) return (grid.is_heated ? kernel_among<float, true> : kernel_among<float, false>)(grid.dimensions);
  return (grid.is_heated ? kernel_among<double, true> : kernel_among<double, false>)(grid.dimensions);
}

int threads_for(const heat_grid &grid) { return WARP * tile_shape_for(grid.dimensions, grid.is_float).warps; }

template <class real>
cudaError_t pad(cudaStream_t stream, const heat_grid &grid, bool pads, const void *from, void *to) {
  const int64_t count = grid.cells[0] * grid.cells[1] * grid.cells[2];
  return launch(copy_rows<real>, count, stream, static_cast<const real *>(from), static_cast<real *>(to), count,
                grid.cells[0], grid.pitch, pads);
}

} // namespace

cudaError_t launch_heat_tiles(cudaStream_t stream, const heat_grid *grid, const heat_trip *trip,
                              const heat_tiling *tiling, const heat_medium *media, int64_t first, int count) {
  kernel_for(*grid)<<<count, threads_for(*grid), 0, stream>>>({*grid, *trip, *tiling, media, first});
  return cudaGetLastError();
}

cudaError_t count_resident_heat_tiles(const heat_grid *grid, int *per_multiprocessor) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(per_multiprocessor, kernel_for(*grid), threads_for(*grid), 0);
}

cudaError_t launch_heat_padding(cudaStream_t stream, const heat_grid *grid, bool pads, const void *from, void *to) {
  return (grid->is_float ? pad<float> : pad<double>)(stream, *grid, pads, from, to);
}
