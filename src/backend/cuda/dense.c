#include "backend/cuda/dense.h"

enum {
  DENSE_THREADS = 1024, /* for each multiprocessor, to keep enough loads in flight */
  LEAST_PART_LOADS = 8  /* by each thread, below which adding the parts costs more than they gain */
};

bool dense_is_filled(const matrix *x, int64_t entries, double share) {
  return entries > 0 && (double)entries >= share * (double)round_up(x->rows, VECTOR_PITCH) * (double)x->columns;
}

treadle_status dense_from_entries(builder *b, entry_list transposed, gpu_matrix *x) {
  dense_layout *dense = &x->dense;
  *dense = (dense_layout){x->base.rows, x->base.columns, .pitch = round_up(x->base.rows, VECTOR_PITCH)};
  int64_t cells = dense->pitch * dense->columns;
  TRY(values_take(b, cells, &dense->values));
  CUDA_TRY(b->gpu, cudaMemsetAsync(dense->values.high, 0, (size_t)cells * sizeof(float), b->gpu->stream));
  CUDA_TRY(b->gpu, cudaMemsetAsync(dense->values.low, 0, (size_t)cells * sizeof(int32_t), b->gpu->stream));
  return gpu_check(b->gpu, launch_fill_dense(b->gpu->stream, transposed, *dense));
}

treadle_status dense_pass(gpu_matrix *x, bool transposed, const product_pass *pass) {
  gpu_link *gpu = x->pool.gpu;
  const dense_layout *layout = &x->dense;
  int64_t loads = transposed ? layout->pitch / DENSE_THREAD_ROWS / WARP : layout->columns;
  int64_t wanted = divide_up((int64_t)gpu->multiprocessors * DENSE_THREADS, dense_part_threads(layout, transposed));
  int parts = (int)greatest(1, least(wanted, loads / LEAST_PART_LOADS));
  int64_t numbers = pass->out.stride * pass->columns.count * parts;
  TRY(buffer_reserve(&x->pool, &x->partial, numbers * (int64_t)number_bytes(pass->in.type)));
  return gpu_check(gpu, launch_dense_product(gpu->stream, layout, transposed, pass, parts, x->partial.data));
}

bool dense_reads_once(const gpu_matrix *x, const product_pass *pass) {
  (void)x, (void)pass;
  return false;
}

treadle_status dense_normal(gpu_matrix *x, vectors middle, const product_pass *pass) {
  (void)middle, (void)pass;
  return gpu_check(x->pool.gpu, cudaErrorNotSupported);
}
