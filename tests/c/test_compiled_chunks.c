/* The chunks in which rows wait on the host, which need no card to be packed. */
#include "backend/cuda/chunk_feed.h"
#include "backend/values.h"
#include "base/memory.h"
#include "check.h"
#include "files.h"
#include "product_check.h"

#include <stdlib.h>

typedef struct {
  matrix_source source;
  chunk_format format;
  int32_t *place;
} packing;

static void check_entry(const chunk_layout *chunk, int64_t k, int32_t column, double value) {
  int64_t index = 0;
  for (int b = 0; b < chunk->index_bytes; b++) index |= (int64_t)chunk->index[k * chunk->index_bytes + b] << 8 * b;
  CHECK_EQUAL(index, column);
  const split_values *values = &chunk->values;
  CHECK_CLOSE(values->high ? value_join(values->high[k], values->low[k], values->raw) : 1, value, 0);
}

static void check_chunk(const packing *p, int64_t first_row, const chunk_layout *chunk) {
  const treadle_dataset *data = p->source.data;
  row_cursor cursor = row_cursor_at(data, first_row);
  CHECK(chunk->rows <= p->format.most_rows && chunk->entries <= p->format.most_entries);
  CHECK(chunk->start[0] == 0 && chunk->start[chunk->rows] == chunk->entries);
  for (int64_t i = 0; i < chunk->rows; i++) {
    sparse_row row = row_cursor_next(&cursor);
    int64_t k = chunk->start[i];
    for (int64_t j = 0; j < row.count; j++)
      check_entry(chunk, k++, p->place[row.column[j]], row.value ? row.value[j] : 1);
    if (p->source.bias >= 0) check_entry(chunk, k++, p->place[data->columns], p->source.bias);
    CHECK_EQUAL(chunk->start[i + 1], k);
  }
}

/* The columns get the highest of `numbers` places. */
static void check_store(const matrix_recipe *recipe, int64_t numbers, int64_t first_row) {
  treadle_context *context = cpu_context(2);
  treadle_dataset *data = recipe_make(context, recipe);
  packing p = {matrix_source_of(data, recipe->bias), .place = allocate(data->columns + 1, sizeof *p.place)};
  CHECK(p.place);
  p.format = chunk_format_within(&p.source, numbers, 0);
  for (int64_t j = 0; j < p.source.columns; j++) p.place[j] = (int32_t)(numbers - 1 - j);
  chunk_store store = {0};
  CHECK_OK(context, chunk_store_fill(context, &p.source, p.place, &p.format, first_row, &store));
  int64_t next_row = first_row;
  for (const chunk_record *record = store.chunk; record < store.chunk + store.count; record++) {
    CHECK(record->first_row >= next_row);
    const chunk_layout chunk = chunk_at(&p.format, record, store.memory.data + record->offset);
    check_chunk(&p, record->first_row, &chunk);
    next_row = record->first_row + record->rows;
  }
  CHECK(store.count > 1);
  CHECK_EQUAL(store.entries, source_entries(&p.source, rows_between(data, first_row, data->rows)));
  chunk_store_release(&store);
  free(p.place);
  treadle_dataset_destroy(data);
  treadle_context_destroy(context);
}

static void indices_of_every_width_come_back(void) {
  const int64_t counts[] = {1 << 8, (1 << 8) + 1, 1 << 16, (1 << 16) + 1, 1 << 24, (1 << 24) + 1, INT32_MAX};
  for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
    check_store(&(matrix_recipe){500, 255, 0.1, i % 2 ? VALUES_ONES : VALUES_MIXED, .bias = 1}, counts[i], 0);
}

static void rows_of_every_kind_come_back(void) {
  check_store(&(matrix_recipe){9000, 300, 0.1, VALUES_ONES, 2.5, .empty_every = 5}, 301, 4097); /* of many blocks */
  check_store(&(matrix_recipe){60, 5000, 0.01, VALUES_BEYOND_FLOAT, -1, .full_rows = 2}, 5000, 1);
  check_store(&(matrix_recipe){50000, 700, 0, VALUES_MIXED, -1, .full_rows = 3}, 700, 0);
}

static void a_feed_keeps_to_its_bytes(void) {
  treadle_context *context = cpu_context(2);
  for (int values = VALUES_ONES; values <= VALUES_MIXED; values++) {
    treadle_dataset *data = recipe_make(context, &(matrix_recipe){40000, 300, 0.05, (value_style)values, .bias = -1});
    const matrix_source source = matrix_source_of(data, -1);
    const chunk_format format = chunk_format_within(&source, data->columns, 1000000);
    CHECK_CLOSE((double)chunk_feed_bytes(&format), 950000, 50000);
    treadle_dataset_destroy(data);
  }
  treadle_context_destroy(context);
}

int main(void) {
  RUN(indices_of_every_width_come_back);
  RUN(rows_of_every_kind_come_back);
  RUN(a_feed_keeps_to_its_bytes);
  return 0;
}
