/* Builds the GPU's matrix on the card: uploads the rows, renumbers the columns, and fills the dense layout or sorts
 * the entries twice, for X' and then for X. Both sorts are stable, so each leaves the keys wholly in order. */
#include "backend/cuda/dense.h"
#include "base/memory.h"

#include <stdlib.h>

static treadle_status upload(builder *b, const matrix_source *source, device_rows *rows, entry_list *entries) {
  const treadle_dataset *data = source->data;
  *rows = (device_rows){.rows = data->rows, .entries = data->entries};
  *entries = (entry_list){.count = source->entries};
  TRY(POOL_TAKE(&b->scratch, rows->start, data->rows + 1));
  TRY(POOL_TAKE(&b->scratch, rows->column, data->entries));
  if (!source->all_ones) TRY(POOL_TAKE(&b->scratch, entries->value, source->entries));
  TRY(gpu_upload_rows(b->gpu, data, rows->start, rows->column, entries->value));
  if (source->all_ones) return TREADLE_OK;
  return gpu_check(b->gpu, launch_fill(b->gpu->stream, entries->value + data->entries, source->entries - data->entries,
                                       source->bias));
}

/* Sets the matrix's columns, and gives each column of the source its new number. */
static treadle_status renumber_columns(builder *b, const matrix_source *source, device_rows rows, matrix *x,
                                       uint32_t **place) {
  enum { COUNTING_BLOCKS = 8 }; /* on each multiprocessor: all that it can hold */
  gpu_link *gpu = b->gpu;
  int64_t columns = source->columns;
  uint32_t *count = NULL, *order = NULL, *first = NULL, bias_count = (uint32_t)rows.rows, used = 0;
  TRY(POOL_TAKE(&b->scratch, count, columns));
  TRY(POOL_TAKE(&b->scratch, order, columns));
  TRY(POOL_TAKE(&b->scratch, first, 2));
  CUDA_TRY(gpu, cudaMemsetAsync(count, 0, (size_t)columns * sizeof *count, gpu->stream));
  if (source->bias >= 0) TRY(gpu_upload(gpu, count + columns - 1, &bias_count, sizeof bias_count));
  CUDA_TRY(gpu, launch_count_columns(gpu->stream, COUNTING_BLOCKS * gpu->multiprocessors, rows, count, columns));
  CUDA_TRY(gpu, launch_fullness_keys(gpu->stream, count, order, columns));
  TRY(sort_pairs(b, &count, &order, columns, (int64_t)EMPTY_COLUMN_KEY + 1));
  CUDA_TRY(gpu, launch_find_groups(gpu->stream, count, columns, __builtin_ctz(EMPTY_COLUMN_KEY), 1, first));
  TRY(gpu_download(gpu, &used, first + 1, sizeof used));

  x->columns = used;
  TRY(POOL_TAKE(b->kept, x->source_column, x->columns));
  CUDA_TRY(gpu, cudaMemcpyAsync(x->source_column, order, used * sizeof *order, cudaMemcpyDeviceToDevice, gpu->stream));
  *place = count;
  CUDA_TRY(gpu, launch_invert(gpu->stream, order, *place, used));
  pool_release(&b->scratch, order);
  return TREADLE_OK;
}

/* The entries of X', in the order of X's rows. */
static treadle_status list_entries(builder *b, const matrix_source *source, matrix *x, entry_list *entries) {
  device_rows rows;
  uint32_t *place = NULL;
  TRY(upload(b, source, &rows, entries));
  TRY(renumber_columns(b, source, rows, x, &place));
  TRY(POOL_TAKE(&b->scratch, entries->key, entries->count));
  int64_t bias_column = source->bias >= 0 ? source->data->columns : -1;
  CUDA_TRY(b->gpu, launch_transposed_keys(b->gpu->stream, rows, place, bias_column, entries->key));
  pool_release(&b->scratch, rows.start);
  pool_release(&b->scratch, rows.column);
  pool_release(&b->scratch, place);
  return TREADLE_OK;
}

static treadle_status store_sparse(builder *b, entry_list entries, gpu_matrix *x) {
  entry_list spare = {.count = entries.count};
  TRY(POOL_TAKE(&b->scratch, spare.key, spare.count));
  if (entries.value) TRY(POOL_TAKE(&b->scratch, spare.value, spare.count));

  x->transposed = (sparse_layout){.outputs = x->base.columns, .inputs = x->base.rows};
  TRY(sort_entries(b, &entries, &spare, x->transposed.outputs));
  TRY(build_sparse_layout(b, entries, spare, false, &x->transposed));

  x->plain = (sparse_layout){.outputs = x->base.rows, .inputs = x->base.columns};
  CUDA_TRY(b->gpu, launch_swap_key_halves(b->gpu->stream, entries));
  TRY(sort_entries(b, &entries, &spare, x->plain.outputs));
  return build_sparse_layout(b, entries, spare, true, &x->plain);
}

static treadle_status build(builder *b, const matrix_source *source, gpu_matrix *x) {
  entry_list entries;
  TRY(list_entries(b, source, &x->base, &entries));
  x->base.dense = dense_is_filled(&x->base, entries.count, DENSE_SHARE);
  TRY(x->base.dense ? dense_from_entries(b, entries, x) : store_sparse(b, entries, x));
  return gpu_check(b->gpu, cudaStreamSynchronize(b->gpu->stream));
}

treadle_status gpu_prepare(backend *self, const matrix_source *source, matrix **x) {
  gpu_link *gpu = (gpu_link *)self;
  gpu_matrix *made = allocate_zeroed(1, sizeof *made);
  *x = (matrix *)made;
  if (!made) return OUT_OF_MEMORY(self->context);
  made->base = (matrix){.owner = self, .rows = source->data->rows, .double_only = source->raw};
  made->pool.gpu = gpu;
  builder b = {.gpu = gpu, .kept = &made->pool, .scratch = {gpu, NULL}, .raw = source->raw};
  treadle_status status = build(&b, source, made);
  pool_release_all(&b.scratch);
  return status;
}

void gpu_discard(matrix *x) {
  pool_release_all(&((gpu_matrix *)x)->pool);
  free(x);
}
