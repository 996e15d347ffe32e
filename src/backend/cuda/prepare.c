/* Builds the GPU's matrix of a data set: uploads the rows, renumbers the columns, and lays the entries out. */
#include "backend/cuda/dense.h"

#include <stdlib.h>

/* The entries of X', in the order of X's rows. */
static treadle_status list_entries(builder *b, const matrix_source *source, entry_list *entries) {
  const treadle_dataset *data = source->data;
  gpu_link *gpu = b->gpu;
  device_rows rows = {.rows = data->rows, .entries = data->entries};
  TRY(entries_take(b, source->entries, !source->all_ones, entries));
  TRY(POOL_TAKE(&b->scratch, rows.start, data->rows + 1));
  TRY(POOL_TAKE(&b->scratch, rows.column, data->entries));
  double *value = entries->value;
  TRY(gpu_upload_rows(gpu, data, rows.start, rows.column, value));
  if (value)
    CUDA_TRY(gpu, launch_fill(gpu->stream, value + data->entries, entries->count - data->entries, source->bias));
  CUDA_TRY(gpu, launch_list_rows(gpu->stream, rows, source->bias >= 0 ? data->columns : -1, entries->key));
  pool_release(&b->scratch, rows.start);
  pool_release(&b->scratch, rows.column);
  return TREADLE_OK;
}

/* Sets the matrix's columns, and gives the entries their new numbers. */
static treadle_status renumber_columns(builder *b, entry_list entries, int64_t source_columns, matrix *x) {
  ranking columns;
  uint32_t *place = NULL;
  TRY(rank_lines(b, entries, KEY_OUTPUT, source_columns, 0, &columns));
  x->columns = columns.totals.used;
  TRY(POOL_TAKE(b->kept, x->source_column, x->columns));
  CUDA_TRY(b->gpu, cudaMemcpyAsync(x->source_column, columns.order, (size_t)x->columns * sizeof *columns.order,
                                   cudaMemcpyDeviceToDevice, b->gpu->stream));
  TRY(renumber_lines(b, entries, KEY_OUTPUT, &columns, &b->scratch, &place));
  pool_release(&b->scratch, columns.order);
  pool_release(&b->scratch, place);
  return TREADLE_OK;
}

static treadle_status build(builder *b, const matrix_source *source, gpu_matrix *x) {
  entry_list entries;
  matrix *base = &x->base;
  base->rows = source->data->rows;
  base->double_only = b->raw = source->raw;
  TRY(list_entries(b, source, &entries));
  TRY(renumber_columns(b, entries, source->columns, base));
  base->dense = dense_is_filled(base, entries.count, DENSE_SHARE);
  if (base->dense) return dense_from_entries(b, entries, x);
  x->transposed = (sparse_layout){.outputs = base->columns, .inputs = base->rows};
  x->plain = (sparse_layout){.outputs = base->rows, .inputs = base->columns};
  return build_sparse_pair(b, entries, IN_INPUT_ORDER, &x->transposed, &x->plain);
}

treadle_status gpu_prepare(backend *self, const matrix_source *source, matrix **x) {
  builder b;
  gpu_matrix *made = NULL;
  TRY(build_begin(self, source->entries, false, &b, &made));
  *x = &made->base;
  return build_end(&b, build(&b, source, made));
}

void gpu_discard(matrix *x) {
  pool_release_all(&((gpu_matrix *)x)->pool);
  free(x);
}
