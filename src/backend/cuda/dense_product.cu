/* Products of a dense matrix with several columns, or of one whose tiles are too wide for a block. Bound by memory,
 * at 4 bytes a cell in float and 8 in double; 16 columns take nearly as long in arithmetic and reads from the cache. */
#include "backend/cuda/dense_cells.cuh"

constexpr int SMALL_BLOCK = 128; /* with 16 floats, registers hold three such blocks, and one of twice the size */
constexpr int LINE_QUADS = 8;    /* in a cache line */
constexpr int GROUP = 4; /* quads of a tile for each thread of sum_columns, which share each load of the input */

/* The pass's columns. The first stands in for those that it lacks, so that loads need no test. */
template <class real, int WIDTH> struct input_columns { const real *column[WIDTH]; };

template <class real, int WIDTH>
static __device__ void add_products(real (&sum)[WIDTH], real cell, bool squared, const real (&factor)[WIDTH]) {
  real value = squared ? cell * cell : cell;
#pragma unroll
  for (int k = 0; k < WIDTH; k++)
    if (is_entry(cell)) sum[k] += value * factor[k];
}

/* The lanes that read one cache line of a shallow tile have different columns of the same rows. */
static __host__ __device__ int columns_in_line(const dense_layout &x) { return int(greatest(1, LINE_QUADS / x.depth)); }

part_shape dense_part_shape(const dense_layout *x, bool transposed) {
  if (transposed) return {WARP * divide_up(tile_quads(x), WARP * GROUP), x->tiles};
  return {round_up(x->tiles * x->depth * columns_in_line(*x), WARP), x->columns / columns_in_line(*x)};
}

/* A thread takes four rows, and its turn of one part of the matrix's columns. */
template <class real, int WIDTH>
static __global__ void sum_rows(dense_layout x, const __grid_constant__ product_pass pass,
                                const __grid_constant__ input_columns<real, WIDTH> in, int64_t part_threads,
                                partial_sums partial) {
  int64_t thread = thread_number() % part_threads, part = thread_number() / part_threads;
  if (part >= partial.parts) return;
  int turns = columns_in_line(x), turn = int(over(thread, x.depth)) & (turns - 1);
  int64_t quad = over(thread, x.depth * turns) * x.depth + (thread & (x.depth - 1)), start = quad_place(x, quad, 0);
  int64_t last = quad * QUAD < x.rows ? share_start(x.columns, part + 1, partial.parts) : 0;
  real sum[QUAD][WIDTH] = {};
  for (int64_t first = share_start(x.columns, part, partial.parts) + turn; first < last; first += GROUP * turns) {
    value_bundle<real, QUAD> cells[GROUP];
#pragma unroll
    for (int g = 0; g < GROUP; g++) cells[g].load(x.values, start + least(first + g * turns, last - 1) * x.depth);
#pragma unroll
    for (int g = 0; g < GROUP; g++) {
      if (first + g * turns >= last) break;
      real weight[WIDTH];
      for (int k = 0; k < WIDTH; k++) weight[k] = __ldg(in.column[k] + first + g * turns);
#pragma unroll
      for (int r = 0; r < QUAD; r++) add_products(sum[r], cells[g].get(r, x.values.raw, false), false, weight);
    }
  }
#pragma unroll
  for (int r = 0; r < QUAD; r++) add_lanes(sum[r], x.depth, LINE_QUADS);
#pragma unroll
  for (int k = 0; k < WIDTH; k++)
#pragma unroll 1
    for (int r = turn; k < pass.columns.count && r < QUAD && quad * QUAD + r < x.rows; r += turns)
      store_part(partial, pass, part, k, quad * QUAD + r, pick(r, sum[0][k], sum[1][k], sum[2][k], sum[3][k]));
}

/* A warp takes the same WARP * GROUP quads of each tile in one part of the rows. */
template <class real, int WIDTH>
static __global__ void sum_columns(dense_layout x, const __grid_constant__ product_pass pass,
                                   const __grid_constant__ input_columns<real, WIDTH> in, int64_t part_threads,
                                   partial_sums partial) {
  int64_t part = thread_number() / part_threads, quads = tile_quads(&x);
  if (part >= partial.parts) return;
  int64_t first = thread_number() % part_threads / WARP * WARP * GROUP + lane_number();
  int64_t last_tile = share_start(x.tiles, part + 1, partial.parts);
  int level = lane_number() & (x.depth - 1);
  real sum[GROUP][WIDTH] = {};
  for (int64_t tile = share_start(x.tiles, part, partial.parts); tile < last_tile; tile++) {
    value_bundle<real, QUAD> cells[GROUP];
#pragma unroll
    for (int g = 0; g < GROUP; g++) cells[g].load(x.values, tile * quads + least(first + g * WARP, quads - 1));
    int64_t row = (tile * x.depth + level) * QUAD;
#pragma unroll
    for (int r = 0; r < QUAD; r++) {
      if (row + r >= x.rows) break;
      real factor[WIDTH];
      for (int k = 0; k < WIDTH; k++) factor[k] = __ldg(in.column[k] + row + r);
#pragma unroll
      for (int g = 0; g < GROUP; g++) add_products(sum[g], cells[g].get(r, x.values.raw, false), pass.squared, factor);
    }
  }
#pragma unroll
  for (int g = 0; g < GROUP; g++) add_lanes(sum[g], 1, x.depth);
#pragma unroll
  for (int k = 0; k < WIDTH; k++)
#pragma unroll 1
    for (int g = 0; level == 0 && k < pass.columns.count && g < GROUP && first + g * WARP < quads; g++)
      store_part(partial, pass, part, k, over(first + g * WARP, x.depth),
                 pick(g, sum[0][k], sum[1][k], sum[2][k], sum[3][k]));
}

template <class real, int WIDTH>
static cudaError_t multiply(cudaStream_t stream, const dense_layout &x, bool transposed, const product_pass &pass,
                            partial_sums partial) {
  input_columns<real, WIDTH> in;
  for (int k = 0; k < WIDTH; k++)
    in.column[k] = column_of<real>(pass.in, pass.columns.member[k < pass.columns.count ? k : 0]);
  int64_t threads = dense_part_shape(&x, transposed).threads;
  auto kernel = transposed ? sum_columns<real, WIDTH> : sum_rows<real, WIDTH>;
  unsigned blocks = unsigned(divide_up(partial.parts * threads, SMALL_BLOCK));
  if (blocks > 0) kernel<<<blocks, SMALL_BLOCK, 0, stream>>>(x, pass, in, threads, partial);
  return cudaGetLastError();
}

template <class real> static auto multiply_for(int columns) {
  int width = packed_width(columns);
  return width == 1   ? multiply<real, 1>
         : width == 4 ? multiply<real, 4>
         : width == 8 ? multiply<real, 8>
                      : multiply<real, MOST_WIDTH>;
}

cudaError_t launch_dense_product(cudaStream_t stream, const dense_layout *x, bool transposed, const product_pass *pass,
                                 partial_sums partial) {
  int columns = pass->columns.count;
  auto chosen = pass->in.type == FLOAT64 ? multiply_for<double>(columns) : multiply_for<float>(columns);
  return chosen(stream, *x, transposed, *pass, partial);
}

constexpr int ADDING_THREADS = 1024, THREAD_PARTS = 8; /* loads in flight */
constexpr int MOST_ADDING_TEAM = 128;                  /* which leaves a block 8 outputs: a whole sector of each part */

/* The threads along y share an output's parts. */
template <class real>
static __global__ void __launch_bounds__(ADDING_THREADS)
    add_parts(const __grid_constant__ product_pass pass, partial_sums partial) {
  __shared__ real of_thread[ADDING_THREADS];
  int64_t output = thread_number();
  int k = blockIdx.y, own = threadIdx.y * blockDim.x + threadIdx.x;
  real sum = 0;
  if (output < partial.outputs)
#pragma unroll THREAD_PARTS
    for (int part = threadIdx.y; part < partial.parts; part += blockDim.y)
      sum += part_of<real>(partial, pass, part, k)[output];
  for (unsigned half = blockDim.y / 2; half > 0; half /= 2) {
    of_thread[own] = sum;
    __syncthreads();
    if (threadIdx.y < half) sum += of_thread[own + half * blockDim.x];
    __syncthreads();
  }
  if (threadIdx.y == 0 && output < partial.outputs) store_output(pass, k, output, sum);
}

cudaError_t launch_add_parts(cudaStream_t stream, const product_pass *pass, partial_sums partial) {
  if (!partial.sums || partial.outputs == 0) return cudaSuccess;
  unsigned team = 1;
  while (team < MOST_ADDING_TEAM && int(team) * THREAD_PARTS < partial.parts) team *= 2;
  dim3 block(ADDING_THREADS / team, team), grid(unsigned(divide_up(partial.outputs, block.x)), pass->columns.count);
  auto kernel = pass->in.type == FLOAT64 ? add_parts<double> : add_parts<float>;
  kernel<<<grid, block, 0, stream>>>(*pass, partial);
  return cudaGetLastError();
}
