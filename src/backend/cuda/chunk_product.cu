/* Products with a chunk of chunk_layout.h. Both kernels are bound by the second cache, in which a chunk mostly stays:
 * unpacking writes 8 or 12 bytes an entry, and adding reads as many and gathers an input.
 *
 * A warp takes a stretch of entries wherever its rows or columns end, so long ones cost no more than short ones:
 *
 *   terms:    | a a a b c c c c | c c c c c c c c | c c d d d e f f |     a letter is an output
 *   added:          a b                               c     d e   f       by the stretch in which its terms end
 *   carried:                  c                 c                         to the next pass */
#include "backend/cuda/chunk_layout.h"
#include "backend/cuda/kernel.cuh"

constexpr int STEPS = STRETCH_TERMS / WARP;
constexpr uint32_t NO_OUTPUT = ~0U, WHOLE_WARP = ~0U;

static __global__ void unpack(chunk_layout chunk, uint32_t *row, uint32_t *column, uint32_t *number) {
  int64_t first = thread_number() / WARP * STRETCH_TERMS, end = least(first + STRETCH_TERMS, chunk.entries);
  if (first >= end) return;
  int64_t own_row = first_not(chunk.rows, [&](int64_t i) { return chunk.start[i + 1] <= first; });
  uint32_t index[STEPS] = {};
#pragma unroll
  for (int s = 0; s < STEPS; s++) {
    const uint8_t *bytes = chunk.index + least(first + s * WARP + lane_number(), end - 1) * chunk.index_bytes;
#pragma unroll
    for (int b = 0; b < int(sizeof *index); b++)
      if (b < chunk.index_bytes) index[s] |= uint32_t{bytes[b]} << 8 * b;
  }
#pragma unroll
  for (int s = 0; s < STEPS; s++) {
    int64_t k = first + s * WARP + lane_number();
    if (k >= end) return;
    while (chunk.start[own_row + 1] <= k) own_row++;
    row[k] = uint32_t(own_row);
    column[k] = index[s];
    if (number) number[k] = uint32_t(k);
  }
}

template <class real> static __device__ real term_at(const term_list &terms, const real *in, bool squared, int64_t k) {
  int64_t entry = terms.entry ? terms.entry[k] : k;
  real input = in[terms.input ? terms.input[entry] : entry];
  if (!terms.values.high) return input;
  real value = terms.values.high[entry];
  if (sizeof(real) == sizeof(double))
    value = real(value_join(terms.values.high[entry], terms.values.low[entry], terms.values.raw));
  return (squared ? value * value : value) * input;
}

/* Each lane gets the sum from the start of its run up to itself. `ends` marks the last lane of each run. */
template <class real> static __device__ real sum_along_runs(real sum, uint32_t ends) {
  int lane = lane_number(), first_lane = WARP - __clz(int(ends & ((1U << lane) - 1)));
#pragma unroll
  for (int distance = 1; distance < WARP; distance *= 2) {
    real earlier = __shfl_up_sync(WHOLE_WARP, sum, distance);
    if (lane - distance >= first_lane) sum += earlier;
  }
  return sum;
}

template <class real>
static __global__ void add_terms(term_list terms, const __grid_constant__ product_pass pass, carried_terms carried) {
  uint32_t stretches = uint32_t(divide_up(terms.count, STRETCH_TERMS)), warp = uint32_t(thread_number() / WARP);
  int member = int(warp / stretches);
  if (member >= pass.columns.count) return;
  int column = pass.columns.member[member];
  int64_t stretch = warp % stretches, first = stretch * STRETCH_TERMS + lane_number();
  auto output_at = [&](int64_t k) { return k < terms.count ? terms.output[k] : NO_OUTPUT; };

  uint32_t output[STEPS], ends[STEPS];
  real sum[STEPS], unfinished = 0;
#pragma unroll
  for (int s = 0; s < STEPS; s++) {
    int64_t k = first + s * WARP;
    sum[s] = term_at(terms, column_of<real>(pass.in, column), pass.squared, least(k, terms.count - 1));
    output[s] = output_at(k);
    ends[s] = output_at(k + 1);
  }
#pragma unroll
  for (int s = 0; s < STEPS; s++) {
    ends[s] = __ballot_sync(WHOLE_WARP, ends[s] != output[s]);
    sum[s] = sum_along_runs(lane_number() == 0 ? sum[s] + unfinished : sum[s], ends[s]);
    unfinished = __shfl_sync(WHOLE_WARP, sum[s], WARP - 1);
    if (ends[s] >> (WARP - 1)) unfinished = 0;
  }
#pragma unroll
  for (int s = 0; s < STEPS; s++)
    if (ends[s] >> lane_number() & 1) store_output(pass, member, output[s], sum[s]);
  if (lane_number() < WARP - 1 || stretch == stretches - 1) return;
  if (member == 0) carried.output[stretch] = output[STEPS - 1];
  column_of<real>(carried.sums, column)[stretch] = unfinished;
}

cudaError_t launch_unpack_chunk(cudaStream_t stream, chunk_layout chunk, uint32_t *row, uint32_t *column,
                                uint32_t *number) {
  return launch(unpack, divide_up(chunk.entries, STRETCH_TERMS) * WARP, stream, chunk, row, column, number);
}

cudaError_t launch_add_terms(cudaStream_t stream, term_list terms, product_pass pass, carried_terms carried) {
  auto kernel = pass.in.type == FLOAT64 ? add_terms<double> : add_terms<float>;
  cudaError_t error = cudaSuccess;
  while (!error && terms.count > 0) {
    int64_t stretches = divide_up(terms.count, STRETCH_TERMS);
    error = launch(kernel, stretches * pass.columns.count * WARP, stream, terms, pass, carried);
    terms = term_list{stretches - 1, carried.output};
    pass.in = carried.sums;
    carried.output += terms.count;
    carried.sums.data = static_cast<char *>(carried.sums.data) + terms.count * number_bytes(carried.sums.type);
  }
  return error;
}
