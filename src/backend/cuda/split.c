#include "backend/cuda/split.h"

#include "backend/column_census.h"
#include "backend/cuda/chunk_feed.h"
#include "backend/cuda/matrix.h"
#include "base/memory.h"
#include "base/threads.h"

#include <math.h>
#include <stdlib.h>

/* Building a part takes several times the memory that it keeps, so each is smaller than the one before. */
enum { MOST_PARTS = 32 };

/* Of the room. Small chunks cost more than the resident rows that they make way for would save. */
#define FEED_SHARE 0.9
/* Of the entries: a smaller part saves too little to be worth building. */
#define LEAST_PART_SHARE 0.005

typedef struct {
  matrix base;
  gpu_pool pool;
  gpu_matrix *part[MOST_PARTS];
  int parts;
  int64_t resident_rows;
  chunk_store store;
  chunk_feed feed;
} split_matrix;

/* What a part usually takes. It is measured once it is built, so these only have to be close. */
typedef struct {
  int ones, values, row, column; /* bytes for an entry of either kind, and for each row and column */
} part_cost;
static const part_cost KEEPING = {7, 23, 24, 12}, BUILDING = {22, 46, 32, 24};

static int64_t entries_afforded(const matrix_source *source, int64_t columns, part_cost cost, int64_t bytes) {
  double rows_an_entry = (double)source->data->rows / (double)greatest(1, source->entries);
  double entry_bytes = (source->all_ones ? cost.ones : cost.values) + rows_an_entry * cost.row;
  return (int64_t)((double)greatest(0, bytes - columns * cost.column) / entry_bytes);
}

/* Leaves `part` NULL if it would take more than `bytes`, or the card has too little to build it. */
static treadle_status try_part(const split_matrix *x, const matrix_source *source, row_range rows,
                               const uint32_t *place, int64_t bytes, gpu_matrix **part) {
  treadle_status status = gpu_prepare_part(&x->base, source, rows, place, part);
  if (!*part) return status;
  if (status == TREADLE_OK) status = gpu_reserve_one_column(*part);
  if (status == TREADLE_OK && (*part)->pool.held_bytes <= bytes) return TREADLE_OK;
  gpu_discard(&(*part)->base);
  *part = NULL;
  return status == TREADLE_ERROR_DEVICE_MEMORY ? TREADLE_OK : status;
}

/* Adds parts while they fit in `bytes`. Each one's X'r is a pass over all columns, so it needs as many entries. */
static treadle_status add_parts(split_matrix *x, const matrix_source *source, const uint32_t *place, int64_t bytes) {
  treadle_context *context = x->base.owner->context;
  int64_t columns = x->base.columns, fewest = greatest(columns, (int64_t)(LEAST_PART_SHARE * (double)source->entries));
  for (int misses = 0; x->parts < MOST_PARTS && x->resident_rows < x->base.rows;) {
    int64_t unused = 0;
    TRY(gpu_free_bytes(context, &unused));
    int64_t entries =
        least(entries_afforded(source, columns, KEEPING, bytes), entries_afforded(source, columns, BUILDING, unused));
    row_range rows =
        rows_within(source->data, x->resident_rows, least(entries, source->entries) >> misses, source->bias >= 0);
    bool is_last = rows.first + rows.count == x->base.rows;
    if (!is_last) rows = rows_between(source->data, rows.first, rows.first + rows.count / VECTOR_PITCH * VECTOR_PITCH);
    if (source_entries(source, rows) < (is_last ? 1 : greatest(1, fewest))) break;
    TRY(report_progress(context, "prepare", -1));
    TRY(try_part(x, source, rows, place, bytes, &x->part[x->parts]));
    if (!x->part[x->parts]) {
      misses++;
      continue;
    }
    bytes -= x->part[x->parts++]->pool.held_bytes;
    x->resident_rows += rows.count;
  }
  return TREADLE_OK;
}

/* A card that has no room for the columns' places has none for a part. */
static treadle_status make_resident(split_matrix *x, const matrix_source *source, const int32_t *place, int64_t bytes) {
  uint32_t *on_card = NULL;
  treadle_status status = POOL_TAKE(&x->pool, on_card, source->columns);
  if (status == TREADLE_ERROR_DEVICE_MEMORY) return TREADLE_OK;
  TRY(status);
  TRY(gpu_upload(x->pool.gpu, on_card, place, source->columns * (int64_t)sizeof *place));
  TRY(add_parts(x, source, on_card, bytes));
  pool_release(&x->pool, on_card);
  return TREADLE_OK;
}

static chunk_format format_for(const matrix_source *source, int64_t columns) {
  int64_t bytes = source->room - columns * (int64_t)sizeof(int32_t);
  return chunk_format_within(source, columns, (int64_t)(FEED_SHARE * (double)bytes));
}

static treadle_status lay_out(split_matrix *x, const matrix_source *source, const int32_t *place,
                              fullness_order order) {
  gpu_link *gpu = x->pool.gpu;
  x->base.columns = order.used;
  TRY(POOL_TAKE(&x->pool, x->base.source_column, order.used));
  TRY(gpu_upload(gpu, x->base.source_column, order.source, order.used * (int64_t)sizeof *order.source));
  const chunk_format format = format_for(source, order.used);
  TRY(chunk_feed_open(gpu, &format, order.used, &x->feed));
  TRY(make_resident(x, source, place, source->room - x->pool.held_bytes - x->feed.pool.held_bytes));
  TRY(chunk_store_fill(gpu->base.context, source, place, &format, x->resident_rows, &x->store));
  x->base.streamed_entries = x->store.entries;
  if (x->store.count == 0) chunk_feed_close(&x->feed);
  return TREADLE_OK;
}

treadle_status split_prepare(backend *self, const matrix_source *source, matrix **x) {
  enum { COUNTING_GRAIN = 1 << 16 };
  split_matrix *made = allocate_zeroed(1, sizeof *made);
  *x = (matrix *)made;
  if (!made) return OUT_OF_MEMORY(self->context);
  made->base = (matrix){self, source->data->rows, .double_only = source->raw, .is_split = true};
  made->pool.gpu = (gpu_link *)self;

  int32_t *place = NULL;
  column_census census =
      column_census_take(source, threads_for(self->context->threads, source->entries, COUNTING_GRAIN));
  fullness_order order = column_census_order(&census, &place);
  free(census.count);
  treadle_status status = order.source ? lay_out(made, source, place, order) : OUT_OF_MEMORY(self->context);
  free(order.source);
  free(place);
  return status;
}

void split_discard(matrix *x) {
  split_matrix *own = (split_matrix *)x;
  for (int p = 0; p < own->parts; p++) gpu_discard(&own->part[p]->base);
  chunk_feed_close(&own->feed);
  chunk_store_release(&own->store);
  pool_release_all(&own->pool);
  free(own);
}

/* A column at a time, since packing several would cost every part room for all of them. */
static treadle_status add_part(gpu_matrix *part, const product *job) {
  static const product_blend ADDED = {.times = 1, .kept = 1};
  for (int k = 0; k < job->columns.count; k++) {
    int column = job->columns.member[k];
    product single = {
        job->kind, {.count = 1}, vectors_from(job->in, column), .out = vectors_from(job->out, column), &ADDED};
    if (job->kind == PRODUCT_NORMAL) single.middle = vectors_from(job->middle, column);
    TRY(gpu_multiply(&part->base, &single));
  }
  return TREADLE_OK;
}

treadle_status split_multiply(matrix *x, const product *job) {
  const split_matrix *own = (const split_matrix *)x;
  gpu_link *gpu = own->pool.gpu;
  size_t bytes = (size_t)(job->kind == PRODUCT_PLAIN ? x->rows : x->columns) * number_bytes(job->out.type);
  for (int k = 0; k < job->columns.count; k++)
    CUDA_TRY(gpu, cudaMemsetAsync(vectors_column(job->out, job->columns.member[k]), 0, bytes, gpu->stream));
  int64_t first_row = 0;
  for (int p = 0; p < own->parts; first_row += own->part[p++]->base.rows) {
    const product share = product_from_row(job, first_row);
    TRY(add_part(own->part[p], &share));
  }
  return chunk_feed_multiply(&own->feed, &own->store, job);
}

/* On one multiprocessor, for a resident entry and a column. */
#define RESIDENT_SECONDS 1e-9

double gpu_split_seconds(const treadle_context *context, const matrix_source *source, number_type type, int width) {
  const gpu_link *gpu = context->gpu;
  int64_t columns = least(source->columns, source->entries);
  const chunk_format format = format_for(source, columns);
  int64_t bytes = source->room - chunk_feed_bytes(&format);
  double resident = (double)least(source->entries, entries_afforded(source, columns, KEEPING, bytes));
  return resident * width * RESIDENT_SECONDS / gpu->multiprocessors +
         ((double)source->entries - resident) * chunk_feed_seconds(gpu, &format, type, width);
}
