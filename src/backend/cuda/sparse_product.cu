/* Products with the sparse layout that layout.h draws.
 *
 * Panel pieces are bound by memory: 6 bytes an entry in float, 10 in double, 2 when all values are 1.
 * Scattered pieces, and blocks of columns, are bound by the second cache: a 32-byte sector or two an entry. */
#include "backend/cuda/kernel.cuh"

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

/* One column. Each block stays on its multiprocessor and works through its jobs, loading a panel for each.
 * Shared memory holds a panel of floats, or the first half of a panel of doubles; the rest come from the cache. */
template <class real, bool VALUES>
static __global__ void __launch_bounds__(PANEL_BLOCK)
    sum_panel_pieces(sparse_layout layout, const real *__restrict__ in, bool squared, real *__restrict__ slots) {
  extern __shared__ uint4 shared[];
  constexpr int WIDE = LOAD_BYTES / sizeof(real), WARPS = PANEL_BLOCK / WARP;
  const slice_set &slices = layout.panels;
  real *tile = reinterpret_cast<real *>(shared);
  uint32_t held = slices.width * sizeof(float) / sizeof(real);

  for (int j = layout.first_job[blockIdx.x]; j < layout.first_job[blockIdx.x + 1]; j++) {
    panel_job job = layout.jobs[j];
    int64_t first_input = int64_t{job.panel} * slices.width;
    const real *panel = in + first_input;
    int loads = int(divide_up(least(held, layout.inputs - first_input), WIDE));
    __syncthreads();
#pragma unroll 4
    for (int i = threadIdx.x; i < loads; i += PANEL_BLOCK) store(tile, i, load<WIDE>(panel, i));
    if (threadIdx.x == 0) tile[held] = 0;
    __syncthreads();

    auto input = [&](uint32_t index) -> bundle<real, 1> {
      if (sizeof(real) == sizeof(float)) return {tile[index]};
      real far = index >= held && index < slices.width ? __ldg(panel + index) : 0;
      return {far + tile[min(index, held)]};
    };
    int s = job.first + threadIdx.x / WARP;
    int64_t first = slices.start[min(s, job.last)], last = slices.start[min(s + 1, job.last)];
    for (; s < job.last; s += WARPS) {
      int64_t next_first = slices.start[min(s + WARPS, job.last)],
              next_last = slices.start[min(s + WARPS + 1, job.last)];
      slots[slices.first_slot + int64_t{s} * WARP + lane_number()] = sum_piece<real, 1, uint16_t, PANEL_STEP, VALUES>(
          slices, first, int(last - first), lane_number(), squared, input)[0];
      first = next_first, last = next_last;
    }
  }
}

/* A piece's WIDTH columns are shared among threads that each load up to 16 bytes of them. */
template <class real, int WIDTH> struct sharing {
  static constexpr int COLUMNS = WIDTH == 1 ? 1 : LOAD_BYTES / sizeof(real), THREADS = WIDTH / COLUMNS;
};

/* Any slices, against inputs that are packed WIDTH columns wide and read through the caches. */
template <class real, int WIDTH, class index_type, int STEP, bool VALUES>
static __global__ void gather_pieces(slice_set slices, const real *__restrict__ in, bool squared,
                                     real *__restrict__ slots) {
  constexpr int N = sharing<real, WIDTH>::COLUMNS, THREADS = sharing<real, WIDTH>::THREADS;
  int64_t piece = thread_number() / THREADS, s = piece / WARP;
  if (s >= slices.count) return;
  const real *panel = in + int64_t{slices.panel[s]} * slices.width * WIDTH + threadIdx.x % THREADS * N;
  auto input = [&](uint32_t index) {
    return index == slices.width ? bundle<real, N>{} : load<N>(panel, int64_t{index} * THREADS);
  };
  int64_t first = slices.start[s];
  store(slots, slices.first_slot * THREADS + thread_number(),
        sum_piece<real, N, index_type, STEP, VALUES>(slices, first, int(slices.start[s + 1] - first), piece % WARP,
                                                     squared, input));
}

template <class real, int WIDTH>
static __global__ void pack(const __grid_constant__ product_pass pass, int64_t inputs, real *packed) {
  int64_t i = thread_number();
  if (i >= inputs) return;
  bundle<real, WIDTH> numbers = {};
#pragma unroll
  for (int k = 0; k < WIDTH; k++)
    if (k < pass.columns.count) numbers[k] = column_of<real>(pass.in, pass.columns.member[k])[i];
  store(packed, i, numbers);
}

/* TEAM threads add one output's slots. */
template <class real, int WIDTH, int TEAM>
static __device__ void add_slots_of(const sparse_layout &layout, const product_pass &pass, const real *slots,
                                    int64_t output) {
  uint32_t first = layout.slot_start[output], last = layout.slot_start[output + 1];
  if (TEAM == 1 && last - first > THREAD_SLOTS) return;
  bundle<real, WIDTH> sum = {};
#pragma unroll(WIDTH == 1 ? 4 : 1)
  for (uint32_t i = first + threadIdx.x % TEAM; i < last; i += TEAM) {
    bundle<real, WIDTH> slot = load<WIDTH>(slots, layout.slot_list[i]);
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
static __global__ void add_slots(sparse_layout layout, const __grid_constant__ product_pass pass, const real *slots) {
  int64_t among_warps = thread_number() - layout.block_outputs.count * BLOCK;
  int64_t alone = among_warps - layout.warp_outputs.count * WARP;
  if (among_warps < 0)
    add_slots_of<real, WIDTH, BLOCK>(layout, pass, slots, layout.block_outputs.position[blockIdx.x]);
  else if (alone < 0)
    add_slots_of<real, WIDTH, WARP>(layout, pass, slots, layout.warp_outputs.position[among_warps / WARP]);
  else if (alone < layout.outputs)
    add_slots_of<real, WIDTH, 1>(layout, pass, slots, alone);
}

template <class real, bool VALUES>
static cudaError_t multiply_panels(cudaStream_t stream, const sparse_layout &layout, const real *in, bool squared,
                                   real *slots) {
  if (layout.panels.count == 0) return cudaSuccess;
  auto kernel = sum_panel_pieces<real, VALUES>;
  int bytes = int(layout.panels.width * sizeof(float) + sizeof(double));
  cudaError_t error = cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  if (error) return error;
  kernel<<<layout.blocks, PANEL_BLOCK, bytes, stream>>>(layout, in, squared, slots);
  return cudaGetLastError();
}

template <class real, int WIDTH, bool VALUES>
static cudaError_t multiply(cudaStream_t stream, const sparse_layout &layout, const product_pass &pass, real *packed,
                            real *slots) {
  constexpr int SLICE_THREADS = WARP * sharing<real, WIDTH>::THREADS;
  const real *in = WIDTH == 1 ? column_of<real>(pass.in, pass.columns.member[0]) : packed;
  cudaError_t error;
  if constexpr (WIDTH == 1) {
    error = multiply_panels<real, VALUES>(stream, layout, in, pass.squared, slots);
  } else {
    error = launch(pack<real, WIDTH>, layout.inputs, stream, pass, layout.inputs, packed);
    if (!error)
      error = launch(gather_pieces<real, WIDTH, uint16_t, PANEL_STEP, VALUES>, layout.panels.count * SLICE_THREADS,
                     stream, layout.panels, in, pass.squared, slots);
  }
  if (!error)
    error = launch(gather_pieces<real, WIDTH, uint32_t, 1, VALUES>, layout.scattered.count * SLICE_THREADS, stream,
                   layout.scattered, in, pass.squared, slots);
  int64_t threads = layout.block_outputs.count * BLOCK + layout.warp_outputs.count * WARP + layout.outputs;
  return error ? error : launch(add_slots<real, WIDTH>, threads, stream, layout, pass, slots);
}

template <class real, bool VALUES>
static cudaError_t multiply_any(cudaStream_t stream, const sparse_layout &layout, const product_pass &pass,
                                void *packed, void *slots) {
  int width = packed_width(pass.columns.count);
  auto chosen = width == 1   ? multiply<real, 1, VALUES>
                : width == 4 ? multiply<real, 4, VALUES>
                : width == 8 ? multiply<real, 8, VALUES>
                             : multiply<real, MOST_WIDTH, VALUES>;
  return chosen(stream, layout, pass, static_cast<real *>(packed), static_cast<real *>(slots));
}

cudaError_t launch_sparse_product(cudaStream_t stream, const sparse_layout *layout, const product_pass *pass,
                                  void *packed, void *slots) {
  bool values = layout->panels.values.high != nullptr;
  auto chosen = pass->in.type == FLOAT64 ? (values ? multiply_any<double, true> : multiply_any<double, false>)
                                         : (values ? multiply_any<float, true> : multiply_any<float, false>);
  return chosen(stream, *layout, *pass, packed, slots);
}
