/* Xw, X'r and X'DXv for one column, each in one reading of X. Bound by memory: 4 bytes a cell in float, 8 in double.
 *
 * A block holds one tile at a time in its registers. Each warp has WARP_QUADS quads in a row, dealt out to its lanes,
 * so a thread meets the same four rows of every tile, and the same columns:
 *
 *   depth 8:   lanes 0-7: columns 0, 4, 8, ...    lanes 8-15: columns 1, 5, 9, ...    and so on
 *
 * It keeps those columns' weights and sums from tile to tile, and only the rows' sums pass between threads. */
#include "backend/cuda/dense_cells.cuh"

/* One thread's quads of a tile. */
template <class real> struct tile_share {
  int first, count; /* it has the quads first, first + WARP, ... */
  value_bundle<real, QUAD> quad[THREAD_QUADS];

  __device__ explicit tile_share(const dense_layout &x)
      : first(threadIdx.x / WARP * WARP_QUADS + lane_number()), count((int(tile_quads(&x)) - first + WARP - 1) / WARP) {
  }

  __device__ int column(const dense_layout &x, int q) const { return int(over(first + q * WARP, x.depth)); }

  __device__ void load(const dense_layout &x, int64_t tile) {
    int64_t start = tile * tile_quads(&x) + first;
#pragma unroll
    for (int q = 0; q < THREAD_QUADS; q++)
      if (q < count) quad[q].load(x.values, start + q * WARP);
  }

  /* Calls use(q, r, cell) for each entry. */
  template <class Use> __device__ void for_entries(const dense_layout &x, Use use) const {
#pragma unroll
    for (int q = 0; q < THREAD_QUADS; q++)
      if (q < count)
#pragma unroll
        for (int r = 0; r < QUAD; r++) {
          real cell = quad[q].get(r, x.values.raw, false);
          if (is_entry(cell)) use(q, r, cell);
        }
  }
};

/* Gives every thread the whole sums of its four rows. Taking turns at two buffers saves a second barrier. */
template <class real> static __device__ void add_across_block(real (&sum)[QUAD], int depth, int turn) {
  __shared__ bundle<real, QUAD> of_warp[2][WARP];
  add_lanes(sum, depth, WARP);
  if (blockDim.x == WARP) return;
  if (lane_number() == 0) of_warp[turn][threadIdx.x / WARP] = {sum[0], sum[1], sum[2], sum[3]};
  __syncthreads();
  bundle<real, QUAD> total = {};
#pragma unroll 1
  for (unsigned warp = 0; warp < blockDim.x / WARP; warp++)
    for (int r = 0; r < QUAD; r++) total[r] += of_warp[turn][warp][r];
  for (int r = 0; r < QUAD; r++) sum[r] = total[r];
}

/* The threads that have the same four sums store one each, so that a warp writes whole lines. */
template <class real>
static __device__ void store_rows(const dense_layout &x, const product_pass &pass, int64_t row, real (&sum)[QUAD]) {
#pragma unroll 1
  for (int r = int(over(threadIdx.x, x.depth)); r < QUAD && row + r < x.rows; r += int(over(blockDim.x, x.depth)))
    store_output(pass, 0, row + r, pick(r, sum[0], sum[1], sum[2], sum[3]));
}

template <class real, product_kind KIND>
static __global__ void __launch_bounds__(MOST_TILE_THREADS(sizeof(real), KIND), 1)
    multiply_tiles(dense_layout x, const __grid_constant__ product_pass pass, const real *of_column, const real *of_row,
                   partial_sums partial) {
  constexpr bool SUMS_ROWS = KIND != PRODUCT_TRANSPOSED, SUMS_COLUMNS = KIND != PRODUCT_PLAIN;
  tile_share<real> share(x);
  real weight[THREAD_QUADS], column_sum[THREAD_QUADS] = {};
#pragma unroll
  for (int q = 0; q < THREAD_QUADS; q++) weight[q] = SUMS_ROWS && q < share.count ? of_column[share.column(x, q)] : 0;

  int turn = 0;
  for (unsigned tile = blockIdx.x; tile < x.tiles; tile += gridDim.x, turn ^= 1) {
    unsigned row = (tile * x.depth + (threadIdx.x & (x.depth - 1))) * QUAD;
    real factor[QUAD], row_sum[QUAD] = {};
    share.load(x, tile);
    for (int r = 0; r < QUAD; r++) factor[r] = SUMS_COLUMNS && row + r < x.rows ? __ldg(of_row + row + r) : 0;
    if (SUMS_ROWS) {
      share.for_entries(x, [&](int q, int r, real cell) { row_sum[r] += cell * weight[q]; });
      add_across_block(row_sum, x.depth, turn);
      for (int r = 0; r < QUAD; r++) factor[r] *= row_sum[r];
    }
    if (SUMS_COLUMNS)
      share.for_entries(x, [&](int q, int r, real cell) {
        column_sum[q] += (!SUMS_ROWS && pass.squared ? cell * cell : cell) * factor[r];
      });
    else
      store_rows(x, pass, row, row_sum);
  }

  if (!SUMS_COLUMNS) return;
  add_lanes(column_sum, 1, x.depth);
#pragma unroll
  for (int q = 0; q < THREAD_QUADS; q++)
    if (q < share.count && (threadIdx.x & (x.depth - 1)) == 0)
      store_part(partial, pass, blockIdx.x, 0, share.column(x, q), column_sum[q]);
}

template <class real>
static cudaError_t multiply(cudaStream_t stream, const dense_layout &x, product_kind kind, const product_pass &pass,
                            vectors middle, int blocks, partial_sums partial) {
  auto kernel = kind == PRODUCT_PLAIN    ? multiply_tiles<real, PRODUCT_PLAIN>
                : kind == PRODUCT_NORMAL ? multiply_tiles<real, PRODUCT_NORMAL>
                                         : multiply_tiles<real, PRODUCT_TRANSPOSED>;
  int column = pass.columns.member[0];
  const real *of_row = column_of<real>(kind == PRODUCT_NORMAL ? middle : pass.in, column);
  kernel<<<blocks, unsigned(tile_threads(&x)), 0, stream>>>(x, pass, column_of<real>(pass.in, column), of_row, partial);
  return cudaGetLastError();
}

cudaError_t launch_tile_product(cudaStream_t stream, const dense_layout *x, product_kind kind, const product_pass *pass,
                                vectors middle, int blocks, partial_sums partial) {
  auto chosen = pass->in.type == FLOAT64 ? multiply<double> : multiply<float>;
  return chosen(stream, *x, kind, *pass, middle, blocks, partial);
}
