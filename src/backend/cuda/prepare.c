/* Builds the GPU's matrix of a data set: lists its entries, renumbers the columns, and lays them out. */
#include "backend/cuda/dense.h"

#include <stdlib.h>

static treadle_status list_uploaded(builder *b, const treadle_dataset *data, row_range range, int64_t bias_column,
                                    entry_list entries) {
  gpu_link *gpu = b->gpu;
  device_rows rows = {.rows = range.count, .entries = range.entries};
  TRY(POOL_TAKE(&b->scratch, rows.start, rows.rows + 1));
  TRY(POOL_TAKE(&b->scratch, rows.column, rows.entries));
  TRY(gpu_upload_rows(gpu, data, range, rows.start, rows.column, entries.value));
  CUDA_TRY(gpu, launch_list_rows(gpu->stream, rows, bias_column, entries.key));
  pool_release(&b->scratch, rows.start);
  pool_release(&b->scratch, rows.column);
  return TREADLE_OK;
}

/* The entries of X'. Those of the bias come last. */
static treadle_status list_entries(builder *b, const matrix_source *source, row_range rows, entry_list *entries) {
  const treadle_dataset *data = source->data;
  gpu_link *gpu = b->gpu;
  int64_t bias_column = source->bias >= 0 ? data->columns : -1;
  TRY(entries_take(b, source_entries(source, rows), !source->all_ones, entries));
  double *value = entries->value;
  if (value) CUDA_TRY(gpu, launch_fill(gpu->stream, value + rows.entries, entries->count - rows.entries, source->bias));
  if (!dataset_is_on_card(data)) return list_uploaded(b, data, rows, bias_column, *entries);
  const void *array = data->card.values ? data->card.values : data->card.row_of ? data->card.row_of : data->card.start;
  if (data->entries > 0) TRY(gpu_expect_card_memory(gpu->base.context, "the data set", array));
  return gpu_check(gpu, launch_list_cells(gpu->stream, &data->card, bias_column, *entries));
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

/* `place` numbers the columns. If it is NULL, they are numbered by these rows. */
static treadle_status build(builder *b, const matrix_source *source, row_range rows, const uint32_t *place,
                            gpu_matrix *x) {
  entry_list entries;
  matrix *base = &x->base;
  base->rows = rows.count;
  base->double_only = b->raw = source->raw;
  TRY(list_entries(b, source, rows, &entries));
  TRY(place ? gpu_check(b->gpu, launch_renumber(b->gpu->stream, entries, KEY_OUTPUT, place))
            : renumber_columns(b, entries, source->columns, base));
  base->dense = dense_is_filled(base, entries.count, DENSE_SHARE);
  const treadle_matrix_arrays *card = &source->data->card;
  bool is_loose = dataset_is_on_card(source->data) && !arrays_are_dense(card); /* its entries may repeat */
  if (base->dense && is_loose) TRY(gather_repeats(b, &entries, base->columns, base->rows));
  if (base->dense) return dense_from_entries(b, entries, x);
  x->transposed = (sparse_layout){.outputs = base->columns, .inputs = base->rows};
  x->plain = (sparse_layout){.outputs = base->rows, .inputs = base->columns};
  entry_order order = is_loose && card->format != TREADLE_CSR ? IN_NO_ORDER : IN_INPUT_ORDER;
  return build_sparse_pair(b, entries, order, &x->transposed, &x->plain);
}

treadle_status gpu_prepare(backend *self, const matrix_source *source, matrix **x) {
  builder b;
  gpu_matrix *made = NULL;
  TRY(build_begin(self, source->entries, false, &b, &made));
  *x = &made->base;
  return build_end(&b, build(&b, source, rows_all(source->data), NULL, made));
}

treadle_status gpu_prepare_part(const matrix *whole, const matrix_source *source, row_range rows, const uint32_t *place,
                                gpu_matrix **x) {
  builder b;
  TRY(build_begin(whole->owner, source_entries(source, rows), false, &b, x));
  (*x)->base.columns = whole->columns;
  return build_end(&b, build(&b, source, rows, place, *x));
}

void gpu_discard(matrix *x) {
  pool_release_all(&((gpu_matrix *)x)->pool);
  free(x);
}
