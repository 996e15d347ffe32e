/* Breaks a product into passes over one layout, and finds them memory to work in. */
#include "backend/cuda/dense.h"

enum { FEWEST_PACKED = 3 }; /* fewer columns are quicker one by one, through shared memory */

treadle_status sparse_reserve(gpu_matrix *x, number_type type, int columns) {
  int64_t bytes = (int64_t)number_bytes(type), slots = 0, packed = 0, binned = 0;
  for (int i = 0; i < 2; i++) {
    const sparse_layout *layout = i ? &x->transposed : &x->plain;
    int64_t width = layout->binned.bins ? 1 : packed_width(columns);
    slots = greatest(slots, width * layout->slots);
    if (!layout->csr.start && is_packed(layout, (int)width)) packed = greatest(packed, width * layout->inputs);
    if (layout->binned.bins) binned = greatest(binned, layout->scattered.inputs);
  }
  if (slots) TRY(buffer_reserve(&x->pool, &x->partial, slots * bytes));
  if (packed) TRY(buffer_reserve(&x->pool, &x->packed, packed * bytes));
  return binned ? buffer_reserve(&x->pool, &x->bins, binned * bytes) : TREADLE_OK;
}

static treadle_status sparse_pass(gpu_matrix *x, const sparse_layout *layout, const product_pass *pass) {
  TRY(sparse_reserve(x, pass->in.type, pass->columns.count));
  product_room room = {x->packed.data, x->partial.data, x->bins.data};
  return gpu_check(x->pool.gpu, launch_sparse_product(x->pool.gpu->stream, layout, pass, room));
}

static treadle_status run_pass(gpu_matrix *x, bool transposed, const product_pass *pass) {
  if (x->base.dense) return dense_pass(x, transposed, pass);
  const sparse_layout *layout = transposed ? &x->transposed : &x->plain;
  if (layout->csr.start) return gpu_check(x->pool.gpu, launch_csr_product(x->pool.gpu->stream, layout, pass));
  if (pass->columns.count >= FEWEST_PACKED && !layout->binned.bins) return sparse_pass(x, layout, pass);
  for (int k = 0; k < pass->columns.count; k++) {
    product_pass single = *pass;
    single.columns = (column_set){1, {pass->columns.member[k]}};
    TRY(sparse_pass(x, layout, &single));
  }
  return TREADLE_OK;
}

/* Room for DXv. Its padding must be zero, and is only if nothing of another type was left there. */
static treadle_status reserve_between(gpu_matrix *x, const product *job, vectors *between) {
  int64_t stride = round_up(x->base.rows, VECTOR_PITCH),
          bytes = column_set_width(&job->columns) * stride * (int64_t)number_bytes(job->middle.type);
  bool stale = !x->between.data || bytes > x->between.bytes || x->between_type != job->middle.type;
  TRY(buffer_reserve(&x->pool, &x->between, bytes));
  x->between_type = job->middle.type;
  *between = (vectors){x->between.data, stride, job->middle.type};
  if (!stale) return TREADLE_OK;
  return gpu_check(x->pool.gpu, cudaMemsetAsync(x->between.data, 0, (size_t)x->between.bytes, x->pool.gpu->stream));
}

treadle_status gpu_reserve_one_column(gpu_matrix *x) {
  vectors between;
  TRY(x->base.dense ? dense_reserve_one_column(x) : sparse_reserve(x, FLOAT64, 1));
  return reserve_between(x, &(product){.columns = {.count = 1}, .middle.type = FLOAT64}, &between);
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
