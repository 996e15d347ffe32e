/* Breaks a product into passes over one layout, and finds them memory to work in. */
#include "backend/cuda/dense.h"

enum { FEWEST_PACKED = 3 }; /* fewer columns are quicker one by one, through shared memory */

static treadle_status sparse_pass(gpu_matrix *x, const sparse_layout *layout, const product_pass *pass) {
  gpu_link *gpu = x->pool.gpu;
  int64_t bytes = packed_width(pass->columns.count) * (int64_t)number_bytes(pass->in.type);
  TRY(buffer_reserve(&x->pool, &x->partial, greatest(x->plain.slots, x->transposed.slots) * bytes));
  if (pass->columns.count > 1) TRY(buffer_reserve(&x->pool, &x->packed, layout->inputs * bytes));
  return gpu_check(gpu, launch_sparse_product(gpu->stream, layout, pass, x->packed.data, x->partial.data));
}

static treadle_status run_pass(gpu_matrix *x, bool transposed, const product_pass *pass) {
  if (x->base.dense) return dense_pass(x, transposed, pass);
  const sparse_layout *layout = transposed ? &x->transposed : &x->plain;
  if (pass->columns.count >= FEWEST_PACKED) return sparse_pass(x, layout, pass);
  for (int k = 0; k < pass->columns.count; k++) {
    product_pass single = *pass;
    single.columns = (column_set){1, {pass->columns.member[k]}};
    TRY(sparse_pass(x, layout, &single));
  }
  return TREADLE_OK;
}

/* Room for DXv, shaped like D. Its padding must be zero, and is only if nothing of another type was left there. */
static treadle_status reserve_between(gpu_matrix *x, const product *job, vectors *between) {
  int width = 0;
  for (int k = 0; k < job->columns.count; k++) width = (int)greatest(width, job->columns.member[k] + 1);
  int64_t bytes = width * job->middle.stride * (int64_t)number_bytes(job->middle.type);
  bool stale = !x->between.data || bytes > x->between.bytes || x->between_type != job->middle.type;
  TRY(buffer_reserve(&x->pool, &x->between, bytes));
  x->between_type = job->middle.type;
  *between = (vectors){x->between.data, job->middle.stride, job->middle.type};
  if (!stale) return TREADLE_OK;
  return gpu_check(x->pool.gpu, cudaMemsetAsync(x->between.data, 0, (size_t)x->between.bytes, x->pool.gpu->stream));
}

treadle_status gpu_multiply(matrix *x, const product *job) {
  gpu_matrix *own = (gpu_matrix *)x;
  product_blend blend = blend_of(job);
  product_pass pass = {job->columns,         job->in,           job->out, .squared = job->kind == PRODUCT_DIAGONAL,
                       .times = blend.times, .kept = blend.kept};
  if (job->kind == PRODUCT_NORMAL && x->dense && dense_reads_once(own, &pass))
    return dense_normal(own, job->middle, &pass);
  if (job->kind == PRODUCT_NORMAL) {
    TRY(reserve_between(own, job, &pass.in));
    TRY(run_pass(own, false, &(product_pass){job->columns, job->in, pass.in, job->middle, .times = 1}));
  }
  return run_pass(own, job->kind != PRODUCT_PLAIN, &pass);
}
