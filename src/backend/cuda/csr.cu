/* Compressed sparse rows: a whole product in one launch, which is what bounds it on the small matrices that it serves.
 * A team of neighbouring threads takes one output of one column. */
#include "backend/cuda/kernel.cuh"

static __global__ void fill_csr(entry_list entries, plain_rows csr) {
  int64_t k = thread_number();
  if (k >= entries.count) return;
  csr.index[k] = uint32_t(entries.key[k]);
  if (entries.value) store_value(csr.values, k, entry_value(&entries, k));
}

template <class real>
static __global__ void sum_csr_rows(plain_rows csr, int64_t outputs, const __grid_constant__ product_pass pass) {
  int64_t output = thread_number() / csr.team;
  int member = threadIdx.x % csr.team;
  const real *in = column_of<real>(pass.in, pass.columns.member[blockIdx.y]);
  int64_t first = csr.start[least(output, outputs)], last = csr.start[least(output + 1, outputs)];
  real sum = 0;
#pragma unroll 4
  for (int64_t k = first + member; k < last; k += csr.team) {
    value_bundle<real, 1> value;
    if (csr.values.high) value.load(csr.values, k);
    sum += (csr.values.high ? value.get(0, csr.values.raw, pass.squared) : 1) * in[csr.index[k]];
  }
  for (int distance = csr.team / 2; distance > 0; distance /= 2) sum += __shfl_xor_sync(ALL_LANES, sum, distance);
  if (member == 0 && output < outputs) store_output(pass, blockIdx.y, output, sum);
}

cudaError_t launch_fill_csr(cudaStream_t stream, entry_list entries, plain_rows csr) {
  return launch(fill_csr, entries.count, stream, entries, csr);
}

cudaError_t launch_csr_product(cudaStream_t stream, const sparse_layout *layout, const product_pass *pass) {
  auto kernel = pass->in.type == FLOAT64 ? sum_csr_rows<double> : sum_csr_rows<float>;
  dim3 blocks(unsigned(divide_up(layout->outputs * layout->csr.team, BLOCK)), pass->columns.count);
  if (blocks.x > 0) kernel<<<blocks, BLOCK, 0, stream>>>(layout->csr, layout->outputs, *pass);
  return cudaGetLastError();
}
