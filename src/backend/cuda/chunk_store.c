#include "backend/cuda/chunk_store.h"

#include "backend/values.h"
#include "base/memory.h"
#include "base/threads.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LINE_BYTES = 128 }; /* of the card's caches: every array starts at one */

static int64_t start_bytes(const chunk_record *chunk) {
  return round_up((chunk->rows + 1) * (int64_t)sizeof(uint32_t), LINE_BYTES);
}

/* With room for the whole of the last index's four bytes, which is how each is written. */
static int64_t index_bytes(const chunk_format *format, const chunk_record *chunk) {
  return round_up(chunk->entries * format->index_bytes + (int64_t)sizeof(int32_t), LINE_BYTES);
}

static int64_t half_bytes(const chunk_record *chunk) {
  return round_up(chunk->entries * (int64_t)sizeof(float), LINE_BYTES);
}

static int halves_read(const chunk_format *format, number_type type) {
  return !format->has_values ? 0 : type == FLOAT64 ? 2 : 1;
}

int chunk_entry_bytes(const chunk_format *format, number_type type) {
  return format->index_bytes + halves_read(format, type) * (int)sizeof(float);
}

int64_t chunk_bytes(const chunk_format *format, const chunk_record *chunk, number_type type) {
  return start_bytes(chunk) + index_bytes(format, chunk) + halves_read(format, type) * half_bytes(chunk);
}

chunk_layout chunk_at(const chunk_format *format, const chunk_record *chunk, char *memory) {
  char *index = memory + start_bytes(chunk), *high = index + index_bytes(format, chunk);
  chunk_layout layout = {chunk->rows, chunk->entries, (uint32_t *)memory, format->index_bytes,
                         .index = (uint8_t *)index};
  if (format->has_values)
    layout.values = (split_values){(float *)high, (int32_t *)(high + half_bytes(chunk)), format->raw};
  return layout;
}

/* Counts the store's chunks and entries, and describes the chunks if it has room for them. Returns their bytes. */
static int64_t cut(const matrix_source *source, const chunk_format *format, int64_t first_row, chunk_store *store) {
  int64_t bytes = 0;
  store->count = store->entries = 0;
  while (first_row < source->data->rows) {
    row_range rows = rows_within(source->data, first_row, format->most_entries, source->bias >= 0);
    rows = rows_between(source->data, first_row, first_row + least(rows.count, format->most_rows));
    chunk_record chunk = {first_row, rows.count, source_entries(source, rows), bytes};
    first_row += rows.count;
    if (chunk.entries == 0) continue;
    if (store->chunk) store->chunk[store->count] = chunk;
    store->count++;
    store->entries += chunk.entries;
    bytes += chunk_bytes(format, &chunk, FLOAT64);
  }
  return bytes;
}

/* Hosts that CUDA runs on put the lowest byte first, so the next index overwrites only zeros. */
static inline void pack_entry(const chunk_layout *chunk, int64_t k, int32_t column, double value) {
  memcpy(chunk->index + k * chunk->index_bytes, &column, sizeof column);
  if (!chunk->values.high) return;
  split_value halves = value_split(value, chunk->values.raw);
  chunk->values.high[k] = halves.high;
  chunk->values.low[k] = halves.low;
}

static void pack(const matrix_source *source, const int32_t *place, int64_t first_row, const chunk_layout chunk) {
  row_cursor cursor = row_cursor_at(source->data, first_row);
  int64_t packed = 0;
  for (int64_t i = 0; i < chunk.rows; i++) {
    sparse_row row = row_cursor_next(&cursor);
    chunk.start[i] = (uint32_t)packed;
    for (int64_t k = 0; k < row.count; k++)
      pack_entry(&chunk, packed++, place[row.column[k]], row.value ? row.value[k] : 1);
    if (source->bias >= 0) pack_entry(&chunk, packed++, place[source->data->columns], source->bias);
  }
  chunk.start[chunk.rows] = (uint32_t)packed;
}

static void pack_chunks(int threads, const matrix_source *source, const int32_t *place, const chunk_format *format,
                        const chunk_store *store, int64_t first, int64_t end) {
#pragma omp parallel for num_threads(threads_for(threads, end - first, 1)) schedule(dynamic)
  for (int64_t c = first; c < end; c++) {
    const chunk_record *chunk = &store->chunk[c];
    pack(source, place, chunk->first_row, chunk_at(format, chunk, store->memory.data + chunk->offset));
  }
}

treadle_status chunk_store_fill(treadle_context *context, const matrix_source *source, const int32_t *place,
                                const chunk_format *format, int64_t first_row, chunk_store *store) {
  enum { CHUNKS_A_REPORT = 8 }; /* for each thread */
  int64_t bytes = cut(source, format, first_row, store), batch = (int64_t)CHUNKS_A_REPORT * context->threads;
  if (store->count == 0) return TREADLE_OK;
  store->chunk = allocate(store->count, sizeof *store->chunk);
  if (store->chunk && (double)bytes < memory_available()) store->memory = pinned_map(bytes);
  if (!store->chunk || !store->memory.data)
    return FAIL(context, TREADLE_ERROR_MEMORY, "out of memory: the rows to be streamed need %" PRId64 " MB on the host",
                divide_up(bytes, 1 << 20));
  cut(source, format, first_row, store);
  for (int64_t first = 0; first < store->count; first += batch) {
    TRY(report_progress(context, "prepare", (double)first / (double)store->count));
    pack_chunks(context->threads, source, place, format, store, first, least(first + batch, store->count));
  }
  pinned_lock(&store->memory);
  return TREADLE_OK;
}

void chunk_store_release(chunk_store *store) {
  pinned_release(&store->memory);
  free(store->chunk);
  *store = (chunk_store){0};
}
