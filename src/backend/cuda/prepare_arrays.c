/* Builds the GPU's matrix from the caller's arrays, on the host or the card. */
#include "backend/cuda/dense.h"
#include "base/memory.h"

#include <stdlib.h>

typedef struct {
  const void **array; /* points at NULL if the format has none */
  int64_t bytes;
} array_part;

enum { START, ROW_OF, COLUMN_OF, VALUES, PARTS };

static void list_parts(treadle_matrix_arrays *arrays, array_part parts[PARTS]) {
  int64_t index_bytes = arrays->entries * index_bytes_of(arrays->index_type);
  parts[START] = (array_part){&arrays->start, (arrays_lines(arrays) + 1) * index_bytes_of(arrays->start_type)};
  parts[ROW_OF] = (array_part){&arrays->row_of, index_bytes};
  parts[COLUMN_OF] = (array_part){&arrays->column_of, index_bytes};
  parts[VALUES] = (array_part){&arrays->values, arrays->entries * (int64_t)number_bytes(number_type_of(arrays->type))};
}

static treadle_status expect_parts_on_card(gpu_link *gpu, const array_part parts[PARTS]) {
  static const char *const NAMES[PARTS] = {"start", "row_of", "column_of", "values"};
  for (int i = 0; i < PARTS; i++)
    if (*parts[i].array && parts[i].bytes > 0)
      TRY(gpu_expect_card_memory(gpu->base.context, NAMES[i], *parts[i].array));
  return TREADLE_OK;
}

/* Points each part at a copy in scratch memory. */
static treadle_status upload_parts(builder *b, const array_part parts[PARTS]) {
  for (const array_part *part = parts; part < parts + PARTS; part++) {
    void *copy = NULL;
    if (!*part->array) continue;
    TRY(pool_take_bytes(&b->scratch, part->bytes, &copy));
    TRY(gpu_upload(b->gpu, copy, *part->array, part->bytes));
    *part->array = copy;
  }
  return TREADLE_OK;
}

/* The card only finds that there is a fault. The host's check, on a copy of the indices, names it. */
static treadle_status refuse_indices(gpu_link *gpu, treadle_matrix_arrays arrays) {
  array_part parts[PARTS];
  void *copies[VALUES] = {0};
  treadle_status status = TREADLE_OK;
  list_parts(&arrays, parts);
  for (int i = 0; status == TREADLE_OK && i < VALUES; i++) {
    if (!*parts[i].array) continue;
    copies[i] = allocate(parts[i].bytes, 1);
    status =
        copies[i] ? gpu_download(gpu, copies[i], *parts[i].array, parts[i].bytes) : OUT_OF_MEMORY(gpu->base.context);
    *parts[i].array = copies[i];
  }
  if (status == TREADLE_OK) status = arrays_check_indices(gpu->base.context, &arrays);
  for (int i = 0; i < VALUES; i++) free(copies[i]);
  TRY(status);
  return FAIL(gpu->base.context, TREADLE_ERROR_INPUT, "the matrix's arrays changed while they were being read");
}

treadle_status check_card_arrays(gpu_link *gpu, treadle_matrix_arrays arrays, arrays_verdict *room,
                                 arrays_verdict *verdict) {
  array_part parts[PARTS];
  list_parts(&arrays, parts);
  if (arrays.memory == TREADLE_CARD) TRY(expect_parts_on_card(gpu, parts));
  CUDA_TRY(gpu, launch_check_arrays(gpu->stream, &arrays, room));
  TRY(gpu_download(gpu, verdict, room, sizeof *verdict));
  return verdict->unsound ? refuse_indices(gpu, arrays) : TREADLE_OK;
}

/* The entries of X, or of X' if the format is CSC. */
static treadle_status list_entries(builder *b, treadle_matrix_arrays arrays, entry_list *entries, entry_order *order) {
  gpu_link *gpu = b->gpu;
  array_part parts[PARTS];
  arrays_verdict *found = NULL, verdict;
  list_parts(&arrays, parts);
  TRY(SCRATCH_ZEROS(b, found, 1));
  if (arrays.memory == TREADLE_HOST) TRY(upload_parts(b, parts));
  TRY(check_card_arrays(gpu, arrays, found, &verdict));
  TRY(entries_take(b, arrays.entries, verdict.not_all_ones, entries));
  CUDA_TRY(gpu, launch_list_arrays(gpu->stream, &arrays, *entries, found));
  TRY(gpu_download(gpu, &verdict, found, sizeof verdict));
  *order = verdict.unsorted ? IN_NO_ORDER : IN_KEY_ORDER;
  for (int i = 0; arrays.memory == TREADLE_HOST && i < PARTS; i++) pool_release(&b->scratch, *parts[i].array);
  return TREADLE_OK;
}

static treadle_status build_sparse(builder *b, bool transposed, entry_list entries, entry_order order, gpu_matrix *x) {
  x->plain = (sparse_layout){.outputs = x->base.rows, .inputs = x->base.columns};
  x->transposed = (sparse_layout){.outputs = x->base.columns, .inputs = x->base.rows};
  TRY(build_sparse_pair(b, entries, order, transposed ? &x->transposed : &x->plain,
                        transposed ? &x->plain : &x->transposed));
  pool_release_all(&b->scratch);
  return sparse_reserve(x, entries.type, 1);
}

static treadle_status build_dense(builder *b, bool transposed, entry_list entries, entry_order order, gpu_matrix *x) {
  if (order == IN_NO_ORDER)
    TRY(gather_repeats(b, &entries, transposed ? x->base.columns : x->base.rows,
                       transposed ? x->base.rows : x->base.columns));
  if (!transposed) CUDA_TRY(b->gpu, launch_swap_key_halves(b->gpu->stream, entries));
  return dense_from_entries(b, entries, x);
}

static treadle_status build(builder *b, const treadle_matrix_arrays *arrays, gpu_matrix *x) {
  x->base.rows = arrays->rows;
  x->base.columns = arrays->columns;
  b->floats = arrays->type == TREADLE_FLOAT;
  x->base.double_only = b->raw = !b->floats;
  x->base.dense = arrays_are_dense(arrays) || dense_is_filled(&x->base, arrays->entries, ARRAYS_DENSE_SHARE);
  if (arrays_are_dense(arrays) && arrays->memory == TREADLE_CARD && arrays->entries > 0)
    TRY(gpu_expect_card_memory(b->gpu->base.context, "values", arrays->values));
  if (arrays_are_dense(arrays)) return dense_from_cells(b, arrays, x);
  entry_list entries;
  entry_order order = IN_NO_ORDER;
  TRY(list_entries(b, *arrays, &entries, &order));
  return (x->base.dense ? build_dense : build_sparse)(b, arrays->format == TREADLE_CSC, entries, order, x);
}

treadle_status gpu_prepare_arrays(backend *self, const treadle_matrix_arrays *arrays, matrix **x) {
  builder b;
  gpu_matrix *made = NULL;
  TRY(build_begin(self, arrays_are_dense(arrays) ? 0 : arrays->entries, true, &b, &made));
  *x = &made->base;
  return build_end(&b, build(&b, arrays, made));
}
