/* Products with a dense matrix stored by columns. Bound by memory: 4 bytes a cell in float, 8 in double.
 *
 * In both directions a thread loads four neighbouring rows of a column at once, so a warp reads 512 bytes in a row.
 * The direction that is summed is cut into parts, to fill the card, and a second kernel adds the parts in order:
 *
 *   partial:  | part 0: column a, column b, ... | part 1: ... |      each as long as the output's stride */
#include "backend/cuda/dense_layout.h"
#include "backend/cuda/kernel.cuh"

constexpr int ROWS = DENSE_THREAD_ROWS, GROUP = DENSE_WARP_COLUMNS;

template <class real> static __device__ real *partial_of(real *partial, const product_pass &pass, int64_t part, int k) {
  return partial + (part * pass.columns.count + k) * pass.out.stride;
}

/* A thread takes four rows and one part of the matrix's columns. */
template <class real, int WIDTH>
static __global__ void sum_rows(dense_layout x, const __grid_constant__ product_pass pass, int parts, real *partial) {
  int64_t bundles = x.pitch / ROWS, row = thread_number() % bundles, part = thread_number() / bundles;
  if (part >= parts) return;
  bundle<real, ROWS> sum[WIDTH] = {};
  int64_t last = share_start(x.columns, part + 1, parts);
#pragma unroll 4
  for (int64_t j = share_start(x.columns, part, parts); j < last; j++) {
    value_bundle<real, ROWS> cells;
    cells.load(x.values, j * bundles + row);
#pragma unroll
    for (int k = 0; k < WIDTH; k++) {
      real weight = k < pass.columns.count ? __ldg(column_of<real>(pass.in, pass.columns.member[k]) + j) : 0;
      for (int r = 0; r < ROWS; r++) sum[k][r] += cells.get(r, x.values.raw, false) * weight;
    }
  }
#pragma unroll
  for (int k = 0; k < WIDTH; k++)
    if (k < pass.columns.count) store(partial_of(partial, pass, part, k), row, sum[k]);
}

/* A warp takes four of the matrix's columns, which share each load of the input, and one part of the rows. */
template <class real, int WIDTH>
static __global__ void sum_columns(dense_layout x, const __grid_constant__ product_pass pass, int parts,
                                   real *partial) {
  int64_t bundles = x.pitch / ROWS, groups = divide_up(x.columns, GROUP), warp = thread_number() / WARP;
  int64_t first_column = warp % groups * GROUP, part = warp / groups;
  if (part >= parts) return;
  real sum[WIDTH][GROUP] = {};
  for (int64_t row = part * WARP + lane_number(); row < bundles; row += int64_t{parts} * WARP) {
    value_bundle<real, ROWS> cells[GROUP];
    for (int g = 0; g < GROUP; g++) cells[g].load(x.values, least(first_column + g, x.columns - 1) * bundles + row);
#pragma unroll
    for (int k = 0; k < WIDTH; k++) {
      bundle<real, ROWS> in = {};
      if (k < pass.columns.count) in = load<ROWS>(column_of<real>(pass.in, pass.columns.member[k]), row);
      for (int g = 0; g < GROUP; g++)
        for (int r = 0; r < ROWS; r++) sum[k][g] += cells[g].get(r, x.values.raw, pass.squared) * in[r];
    }
  }
#pragma unroll
  for (int k = 0; k < WIDTH; k++)
    for (int g = 0; g < GROUP; g++) {
      real total = warp_sum(sum[k][g]);
      if (lane_number() == 0 && k < pass.columns.count) partial_of(partial, pass, part, k)[first_column + g] = total;
    }
}

template <class real, int TEAM>
static __global__ void add_parts(const __grid_constant__ product_pass pass, int64_t outputs, int parts, real *partial) {
  int64_t output = thread_number() / TEAM % outputs;
  int64_t k = thread_number() / TEAM / outputs;
  if (k >= pass.columns.count) return;
  real sum = 0;
  for (int part = threadIdx.x % TEAM; part < parts; part += TEAM)
    sum += partial_of(partial, pass, part, int(k))[output];
  if (TEAM == WARP) sum = warp_sum(sum);
  if (threadIdx.x % TEAM == 0) store_output(pass, int(k), output, sum);
}

template <class real, int WIDTH>
static cudaError_t multiply(cudaStream_t stream, const dense_layout &x, bool transposed, const product_pass &pass,
                            int parts, void *room) {
  real *partial = static_cast<real *>(room);
  int64_t threads = parts * dense_part_threads(&x, transposed), outputs = transposed ? x.columns : x.rows;
  auto kernel = transposed ? sum_columns<real, WIDTH> : sum_rows<real, WIDTH>;
  cudaError_t error = launch(kernel, threads, stream, x, pass, parts, partial);
  int team = parts > WARP ? WARP : 1;
  return error ? error
               : launch(team == WARP ? add_parts<real, WARP> : add_parts<real, 1>, outputs * pass.columns.count * team,
                        stream, pass, outputs, parts, partial);
}

template <class real> static auto multiply_for(int columns) {
  int width = packed_width(columns);
  return width == 1   ? multiply<real, 1>
         : width == 4 ? multiply<real, 4>
         : width == 8 ? multiply<real, 8>
                      : multiply<real, MOST_WIDTH>;
}

cudaError_t launch_dense_product(cudaStream_t stream, const dense_layout *layout, bool transposed,
                                 const product_pass *pass, int parts, void *partial) {
  int columns = pass->columns.count;
  auto chosen = pass->in.type == FLOAT64 ? multiply_for<double>(columns) : multiply_for<float>(columns);
  return chosen(stream, *layout, transposed, *pass, parts, partial);
}

static __global__ void fill_dense(entry_list transposed, dense_layout dense) {
  int64_t k = thread_number();
  if (k >= transposed.count) return;
  uint64_t key = transposed.key[k];
  store_value(dense.values, int64_t(key >> 32) * dense.pitch + uint32_t(key),
              transposed.value ? transposed.value[k] : 1);
}

cudaError_t launch_fill_dense(cudaStream_t stream, entry_list transposed, dense_layout dense) {
  return launch(fill_dense, transposed.count, stream, transposed, dense);
}
