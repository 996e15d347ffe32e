/* Products with the sparse layout that layout.h draws.
 *
 * Panel pieces are bound by memory: 6 bytes an entry in float, 10 in double, 2 when all values are 1.
 * Binned pieces cost the same, and writing and reading each entry's input besides.
 * Scattered pieces, and blocks of columns, are bound by the second cache: a 32-byte sector or two an entry. */
#include "backend/cuda/chain.cuh"

constexpr int PANEL_BLOCK = 1024;
constexpr int LOAD_BYTES = 16;

/* Sums one piece against N columns. `input(index)` gives their numbers, and zeros for the index that pads. */
template <class real, int N, class index_type, int STEP, bool VALUES, class Input>
static __device__ bundle<real, N> sum_piece(const slice_set &slices, int64_t first_step, int steps, int lane,
                                            bool squared, Input input) {
  /* Steps whose loads are in flight together: as many as fit in about 24 registers. */
  constexpr int DEPTH = N > 1 ? (STEP > 1 ? 2 : 4) : STEP == 1 || !VALUES ? 8 : sizeof(real) == sizeof(float) ? 4 : 2;
  bundle<real, N> sum = {};
  for (int64_t at = first_step * WARP + lane; steps > 0; steps -= DEPTH, at += DEPTH * WARP) {
    bundle<index_type, STEP> index[DEPTH];
    value_bundle<real, STEP> value[DEPTH];
#pragma unroll
    for (int d = 0; d < DEPTH; d++) {
      if (d >= steps) continue;
      index[d] = load_once<STEP>(static_cast<const index_type *>(slices.index), at + d * WARP);
      if (VALUES) value[d].load(slices.values, at + d * WARP);
    }
#pragma unroll
    for (int d = 0; d < DEPTH; d++) {
      if (STEP > 1 && d >= steps) continue; /* single entries go without a branch, so that their gathers overlap */
#pragma unroll
      for (int i = 0; i < STEP; i++) {
        bundle<real, N> numbers = input(d < steps ? index[d][i] : slices.width);
        real factor = VALUES && d < steps ? value[d].get(i, slices.values.raw, squared) : 1;
        for (int c = 0; c < N; c++) sum[c] += factor * numbers[c];
      }
    }
  }
  return sum;
}

static __device__ int32_t destination_of(const slice_set &slices, int64_t piece) {
  return slices.destination ? __ldcs(slices.destination + piece) : TO_SLOT;
}

/* The caller's vector may start anywhere, and has nothing after its end. */
template <class real> static __device__ void load_tile(real *tile, const real *panel, int count) {
  constexpr int WIDE = LOAD_BYTES / sizeof(real);
  int loads = reinterpret_cast<uintptr_t>(panel) % LOAD_BYTES ? 0 : count / WIDE;
#pragma unroll 6
  for (int i = threadIdx.x; i < loads; i += PANEL_BLOCK) store(tile, i, load<WIDE>(panel, i));
#pragma unroll 4
  for (int i = loads * WIDE + threadIdx.x; i < count; i += PANEL_BLOCK) tile[i] = panel[i];
}

/* One column. Each block stays on its multiprocessor and works through its jobs, loading a panel for each.
 * A matrix that serves both precisions has room for only half a panel of doubles; the rest come from the cache. */
template <class real, bool VALUES>
static __global__ void __launch_bounds__(PANEL_BLOCK)
    sum_panel_pieces(slice_set slices, const __grid_constant__ product_pass pass, const real *in, real *slots) {
  extern __shared__ uint4 shared[];
  constexpr int WARPS = PANEL_BLOCK / WARP;
  real *tile = reinterpret_cast<real *>(shared);
  uint32_t held = slices.tile_bytes / sizeof(real);
  int first_job = slices.first_job[blockIdx.x], last_job = slices.first_job[blockIdx.x + 1];
  if (threadIdx.x == 0) tile[held] = 0;
  await_earlier_kernels();
  let_next_kernel_start();

  for (int j = first_job; j < last_job; j++) {
    panel_job job = slices.jobs[j];
    int s = job.first + threadIdx.x / WARP;
    int64_t first = slices.start[min(s, job.last)], last = slices.start[min(s + 1, job.last)];
    int64_t first_input = int64_t{job.panel} * slices.width;
    const real *panel = in + first_input;
    __syncthreads();
    load_tile(tile, panel, int(least(held, slices.inputs - first_input)));
    __syncthreads();

    auto input = [&](uint32_t index) -> bundle<real, 1> {
      if (sizeof(real) == sizeof(float)) return {tile[index]};
      real far = index >= held && index < slices.width ? __ldg(panel + index) : 0;
      return {far + tile[min(index, held)]};
    };
    for (; s < job.last; s += WARPS) {
      int64_t next_first = slices.start[min(s + WARPS, job.last)],
              next_last = slices.start[min(s + WARPS + 1, job.last)];
      int64_t piece = int64_t{s} * WARP + lane_number();
      int32_t destination = destination_of(slices, piece);
      real sum = sum_piece<real, 1, uint16_t, PANEL_STEP, VALUES>(slices, first, int(last - first), lane_number(),
                                                                  pass.squared, input)[0];
      if (destination == TO_SLOT) slots[slices.first_slot + piece] = sum;
      if (destination >= 0) store_output(pass, 0, destination, sum);
      first = next_first, last = next_last;
    }
  }
}

/* Each block takes an equal share of the sectors, where loading a panel counts as PANEL_SECTORS of them.
 * A sector is copied by two threads. */
template <class real>
static __global__ void __launch_bounds__(PANEL_BLOCK)
    fill_bins(bin_plan plan, int64_t inputs, uint32_t width, const real *in, real *bins) {
  extern __shared__ uint4 shared[];
  constexpr int WIDE = LOAD_BYTES / sizeof(real), HALVES = SECTOR_BYTES / LOAD_BYTES, DEPTH = 8, PANEL_SECTORS = 4096;
  real *tile = reinterpret_cast<real *>(shared);
  auto cost_before = [&](int64_t panel) { return plan.first_sector[panel] + panel * PANEL_SECTORS; };
  int64_t from = share_start(cost_before(plan.panels), blockIdx.x, gridDim.x);
  int64_t to = share_start(cost_before(plan.panels), blockIdx.x + 1, gridDim.x);
  int64_t panel = first_not(plan.panels, [&](int64_t p) { return cost_before(p + 1) <= from; });
  await_earlier_kernels();
  let_next_kernel_start();

  for (; panel < plan.panels && cost_before(panel) < to; panel++) {
    int64_t first = greatest(plan.first_sector[panel], from - (panel + 1) * PANEL_SECTORS) * HALVES;
    int64_t last = least(plan.first_sector[panel + 1], to - (panel + 1) * PANEL_SECTORS) * HALVES;
    if (first >= last) continue;
    __syncthreads();
    load_tile(tile, in + panel * width, int(least(width, inputs - panel * width)));
    __syncthreads();
    for (int64_t at = first + threadIdx.x; at < last; at += DEPTH * PANEL_BLOCK) {
      bundle<uint16_t, WIDE> index[DEPTH];
      uint32_t target[DEPTH];
#pragma unroll
      for (int d = 0; d < DEPTH; d++) {
        int64_t half = least(at + d * PANEL_BLOCK, last - 1);
        index[d] = load_once<WIDE>(plan.index, half);
        target[d] = __ldcs(plan.target + half / HALVES);
      }
#pragma unroll
      for (int d = 0; d < DEPTH; d++) {
        bundle<real, WIDE> numbers;
        for (int i = 0; i < WIDE; i++) numbers[i] = tile[index[d][i]];
        if (at + d * PANEL_BLOCK < last) store(bins, int64_t{target[d]} * HALVES + threadIdx.x % HALVES, numbers);
      }
    }
  }
}

/* A piece's WIDTH columns are shared among threads that each load up to 16 bytes of them. */
template <class real, int WIDTH> struct sharing {
  static constexpr int COLUMNS = WIDTH == 1 ? 1 : LOAD_BYTES / sizeof(real), THREADS = WIDTH / COLUMNS;
};

/* Any slices, against inputs that are packed WIDTH columns wide and read through the caches.
 * It needs nothing from the panels' kernel, so `beside_panels` it starts early and waits only at its end. */
template <class real, int WIDTH, class index_type, int STEP, bool VALUES>
static __global__ void gather_pieces(slice_set slices, const __grid_constant__ product_pass pass, const real *in,
                                     real *slots, bool beside_panels) {
  constexpr int N = sharing<real, WIDTH>::COLUMNS, THREADS = sharing<real, WIDTH>::THREADS;
  if (!beside_panels) await_earlier_kernels();
  let_next_kernel_start();
  int64_t piece = thread_number() / THREADS, s = piece / WARP;
  if (s >= slices.count) return;
  int first_column = threadIdx.x % THREADS * N;
  const real *panel = in + (STEP == 1 ? 0 : int64_t{slices.panel[s]} * slices.width * WIDTH) + first_column;
  auto input = [&](uint32_t index) {
    return index == slices.width ? bundle<real, N>{} : load<N>(panel, int64_t{index} * THREADS);
  };
  int64_t first = slices.start[s];
  int32_t destination = destination_of(slices, piece);
  bundle<real, N> sum = sum_piece<real, N, index_type, STEP, VALUES>(slices, first, int(slices.start[s + 1] - first),
                                                                     piece % WARP, pass.squared, input);
  if (destination == TO_SLOT) store(slots, slices.first_slot * THREADS + thread_number(), sum);
#pragma unroll
  for (int c = 0; c < N; c++)
    if (destination >= 0 && first_column + c < pass.columns.count)
      store_output(pass, first_column + c, destination, sum[c]);
  if (s == slices.count - 1) await_earlier_kernels();
}

template <class real, int WIDTH>
static __global__ void pack(sparse_layout layout, const __grid_constant__ product_pass pass, real *packed) {
  let_next_kernel_start();
  int64_t i = thread_number();
  if (i >= layout.given_inputs) return;
  int64_t place = layout.input_place ? __ldcs(layout.input_place + i) : i;
  bundle<real, WIDTH> numbers = {};
#pragma unroll
  for (int k = 0; k < WIDTH; k++)
    if (k < pass.columns.count) numbers[k] = __ldcs(column_of<real>(pass.in, pass.columns.member[k]) + i);
  if (place < layout.inputs) store(packed, place, numbers);
}

/* TEAM threads add one output's slots. */
template <class real, int WIDTH, int TEAM>
static __device__ void add_slots_of(const slot_sums &sums, const product_pass &pass, const real *slots, int64_t which) {
  uint32_t first = sums.slot_start[which], last = sums.slot_start[which + 1], output = sums.output[which];
  await_earlier_kernels();
  if (TEAM == 1 && last - first > THREAD_SLOTS) return;
  bundle<real, WIDTH> sum = {};
#pragma unroll(WIDTH == 1 ? 4 : 1)
  for (uint32_t i = first + threadIdx.x % TEAM; i < last; i += TEAM) {
    bundle<real, WIDTH> slot = load<WIDTH>(slots, sums.slot_list[i]);
    for (int k = 0; k < WIDTH; k++) sum[k] += slot[k];
  }
#pragma unroll
  for (int k = 0; k < WIDTH; k++) {
    real total = TEAM == BLOCK ? block_sum(sum[k]) : TEAM == WARP ? warp_sum(sum[k]) : sum[k];
    if (threadIdx.x % TEAM == 0 && k < pass.columns.count) store_output(pass, k, output, total);
  }
}

/* The second pass. The first threads go to the outputs that need a block, the next to those that need a warp. */
template <class real, int WIDTH>
static __global__ void add_slots(slot_sums sums, const __grid_constant__ product_pass pass, const real *slots) {
  int64_t among_warps = thread_number() - sums.for_blocks.count * BLOCK;
  int64_t alone = among_warps - sums.for_warps.count * WARP;
  if (among_warps < 0)
    add_slots_of<real, WIDTH, BLOCK>(sums, pass, slots, sums.for_blocks.position[blockIdx.x]);
  else if (alone < 0)
    add_slots_of<real, WIDTH, WARP>(sums, pass, slots, sums.for_warps.position[among_warps / WARP]);
  else if (alone < sums.count)
    add_slots_of<real, WIDTH, 1>(sums, pass, slots, alone);
}

/* Whatever pieces a set has, against the inputs that its indices point into. */
template <class real, int WIDTH, bool VALUES>
static void sum_pieces(kernel_chain &chain, const slice_set &slices, const product_pass &pass, const real *in,
                       real *slots, bool beside_panels) {
  int64_t threads = slices.count * WARP * sharing<real, WIDTH>::THREADS;
  if (slices.width == WHOLE_WIDTH)
    chain.add(gather_pieces<real, WIDTH, uint32_t, 1, VALUES>, threads, slices, pass, in, slots, beside_panels);
  else if constexpr (WIDTH > 1)
    chain.add(gather_pieces<real, WIDTH, uint16_t, PANEL_STEP, VALUES>, threads, slices, pass, in, slots, false);
  else
    chain.add_blocks(sum_panel_pieces<real, VALUES>, slices.blocks, PANEL_BLOCK, slices.tile_bytes + sizeof(double),
                     slices, pass, in, slots);
}

template <class real, int WIDTH, bool VALUES>
static cudaError_t multiply(cudaStream_t stream, const sparse_layout &layout, const product_pass &pass,
                            product_room room) {
  real *packed = static_cast<real *>(room.packed), *slots = static_cast<real *>(room.slots);
  real *bins = static_cast<real *>(room.bins);
  const real *in = is_packed(&layout, WIDTH) ? packed : column_of<real>(pass.in, pass.columns.member[0]);
  const slot_sums &sums = layout.sums;
  kernel_chain chain{stream};
  if (is_packed(&layout, WIDTH)) chain.add(pack<real, WIDTH>, layout.given_inputs, layout, pass, packed);
  sum_pieces<real, WIDTH, VALUES>(chain, layout.panels, pass, in, slots, false);
  chain.add_blocks(fill_bins<real>, layout.binned.blocks, PANEL_BLOCK, layout.panels.tile_bytes, layout.binned,
                   layout.inputs, layout.panels.width, in, bins);
  sum_pieces<real, WIDTH, VALUES>(chain, layout.scattered, pass, layout.binned.bins ? bins : in, slots,
                                  layout.panels.count > 0);
  chain.add(add_slots<real, WIDTH>, sums.for_blocks.count * BLOCK + sums.for_warps.count * WARP + sums.count, sums,
            pass, slots);
  return chain.error;
}

template <class real, bool VALUES> static auto multiply_for(int columns) {
  int width = packed_width(columns);
  return width == 1   ? multiply<real, 1, VALUES>
         : width == 4 ? multiply<real, 4, VALUES>
         : width == 8 ? multiply<real, 8, VALUES>
                      : multiply<real, MOST_WIDTH, VALUES>;
}

cudaError_t launch_sparse_product(cudaStream_t stream, const sparse_layout *layout, const product_pass *pass,
                                  product_room room) {
  bool values = layout->panels.values.high || layout->scattered.values.high;
  auto chosen = pass->in.type == FLOAT64 ? (values ? multiply_for<double, true> : multiply_for<double, false>)
                                         : (values ? multiply_for<float, true> : multiply_for<float, false>);
  return chosen(pass->columns.count)(stream, *layout, *pass, room);
}
