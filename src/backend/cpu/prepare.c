/* Builds the CPU's matrix from a data set: counts the columns, renumbers them, and copies the entries into the layout
 * that suits. */
#include "backend/column_census.h"
#include "backend/cpu/ordering.h"
#include "backend/values.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"

#include <stdlib.h>

static bool renumber_columns(cpu_matrix *x, const column_census *census) {
  fullness_order order = column_census_order(census, &x->place);
  x->base.columns = order.used;
  x->base.source_column = order.source;
  x->first_lone_column = order.first_lone;
  return order.source != NULL;
}

static bool allocate_lines(cpu_matrix *x, int64_t count, int64_t across) {
  x->lines = (sparse_lines){.count = count, .across = across, .raw = x->source.raw};
  return lines_allocate(&x->lines, x->source.entries, x->source.all_ones ? STORE_NO_VALUES : STORE_HALVES,
                        x->source.layout == LAYOUT_FOR_PRODUCTS);
}

static inline void store_entry(const sparse_lines *lines, int64_t at, int64_t index, double value) {
  lines_set_index(lines, at, index);
  if (!lines->high) return;
  split_value halves = value_split(value, lines->raw);
  lines->high[at] = halves.high;
  lines->low[at] = halves.low;
}

/* The room that is left in a row. */
typedef struct {
  int64_t front, back;
} row_room;

/* Columns from `first_at_back` fill the row from its end. A branch would mostly be guessed wrong. */
static inline void store_in_row(const sparse_lines *lines, row_room *room, int64_t first_at_back, int64_t column,
                                double value) {
  int64_t at_back = column >= first_at_back;
  room->back -= at_back;
  store_entry(lines, room->front + at_back * (room->back - room->front), column, value);
  room->front += 1 - at_back;
}

static void lay_out_rows(const cpu_matrix *x, int threads) {
  const treadle_dataset *data = x->source.data;
#pragma omp parallel for num_threads(threads)
  for (int64_t b = 0; b < data->block_count; b++) {
    const row_block *block = &data->blocks[b];
    for (int64_t i = 0, row = block->first_row; i < block->rows; i++, row++)
      x->lines.start[row] = block->first_entry + block->start[i] + (x->source.bias >= 0 ? row : 0);
  }
}

static bool store_by_rows(cpu_matrix *x, int threads) {
  const treadle_dataset *data = x->source.data;
  bool biased = x->source.bias >= 0, parts_lone = x->source.layout == LAYOUT_BY_ROWS;
  if (parts_lone) x->lone_start = allocate(data->rows, sizeof *x->lone_start);
  if ((parts_lone && !x->lone_start) || !allocate_lines(x, data->rows, x->base.columns)) return false;
  lay_out_rows(x, threads);
  int64_t *position = parts_lone ? x->lines.start : order_lines_by_length(&x->lines, threads);
  if (!position) return false;
  const sparse_lines lines = x->lines;
  int64_t first_at_back = parts_lone ? x->first_lone_column : x->base.columns;
#pragma omp parallel for num_threads(threads)
  for (int64_t b = 0; b < data->block_count; b++) {
    row_cursor cursor = {&data->blocks[b], 0};
    int64_t first = cursor.block->first_row;
    for (int64_t i = first; i < first + data->blocks[b].rows; i++) {
      sparse_row row = row_cursor_next(&cursor);
      row_room room = {position[i], position[i] + row.count + biased};
      for (int64_t k = 0; k < row.count; k++)
        store_in_row(&lines, &room, first_at_back, x->place[row.column[k]], row.value ? row.value[k] : 1);
      if (biased) store_in_row(&lines, &room, first_at_back, x->place[data->columns], x->source.bias);
      if (parts_lone) x->lone_start[i] = room.front;
    }
  }
  if (!parts_lone) free(position);
  return true;
}

/* Sets where each column's line starts, and turns each part's count into its offset within that line. */
static void lay_out_columns(cpu_matrix *x, column_census *census) {
  int64_t at = 0;
  for (int64_t line = 0; line < x->lines.count; line++) {
    x->lines.start[line] = at;
    for (int part = 0; part < census->parts; part++) {
      int32_t *count = &census->count[part * census->columns + x->base.source_column[line]], entries = *count;
      *count = (int32_t)(at - x->lines.start[line]);
      at += entries;
    }
  }
}

static bool store_by_columns(cpu_matrix *x, column_census *census) {
  const treadle_dataset *data = x->source.data;
  if (!allocate_lines(x, x->base.columns, data->rows)) return false;
  lay_out_columns(x, census);
  const sparse_lines lines = x->lines;
#pragma omp parallel for num_threads(census->parts)
  for (int part = 0; part < census->parts; part++) {
    int32_t *offset = census->count + part * census->columns;
    row_range rows = column_census_rows(census, data, part);
    row_cursor cursor = row_cursor_at(data, rows.first);
    for (int64_t i = rows.first; i < rows.first + rows.count; i++) {
      sparse_row row = row_cursor_next(&cursor);
      for (int64_t k = 0; k < row.count; k++) {
        int32_t column = row.column[k];
        store_entry(&lines, lines.start[x->place[column]] + offset[column]++, i, row.value ? row.value[k] : 1);
      }
      if (x->source.bias >= 0)
        store_entry(&lines, lines.start[x->place[data->columns]] + offset[data->columns]++, i, x->source.bias);
    }
  }
  return true;
}

static bool store_dense(cpu_matrix *x, int threads) {
  const treadle_dataset *data = x->source.data;
  if (x->source.raw) return true;
  int64_t rows = round_up(data->rows, DENSE_TILE_ROWS);
  float *cells = allocate(rows * x->pitch, sizeof *cells);
  if (!cells) return false;
  x->cells = (vectors){cells, x->pitch, FLOAT32};
#pragma omp parallel for num_threads(threads)
  for (int64_t first = 0; first < rows; first += DENSE_TILE_ROWS)
    expand_tile(x, first, FLOAT32, cells + first * x->pitch);
  return true;
}

/* With few and long rows, the padding to whole tiles and each thread's tile of doubles can outweigh the matrix. */
static bool suits_dense(const cpu_matrix *x) {
  enum { TRIFLING_ENTRIES = 1 << 18 };
  int64_t tiles = divide_up(x->base.rows, DENSE_TILE_ROWS), threads = ((cpu_backend *)x->base.owner)->threads;
  int64_t rows_held = (tiles + 2 * least(threads, tiles)) * DENSE_TILE_ROWS;
  double rows_afforded = (double)x->source.entries / (DENSE_SHARE * (double)x->pitch);
  return rows_afforded >= (double)(x->source.entries < TRIFLING_ENTRIES ? x->base.rows : rows_held);
}

static bool store(cpu_matrix *x, column_census *census, int threads) {
  x->pitch = round_up(greatest(1, x->base.columns), DENSE_PITCH);
  bool is_free = x->source.layout == LAYOUT_FOR_PRODUCTS;
  x->base.dense = is_free && suits_dense(x);
  x->by_rows = is_free ? x->base.columns <= WIDE_RATIO * x->base.rows : x->source.layout == LAYOUT_BY_ROWS;
  if (x->base.dense) return store_dense(x, threads);
  return x->by_rows ? store_by_rows(x, threads) : store_by_columns(x, census);
}

treadle_status cpu_prepare(backend *self, const matrix_source *source, matrix **x) {
  cpu_matrix *made = allocate_zeroed(1, sizeof *made);
  *x = (matrix *)made;
  if (!made) return OUT_OF_MEMORY(self->context);
  made->base = (matrix){.owner = self, .rows = source->data->rows, .double_only = source->raw};
  made->source = *source;

  int threads = threads_for(((cpu_backend *)self)->threads, source->entries, PREPARE_GRAIN);
  column_census census = column_census_take(source, threads);
  bool done = renumber_columns(made, &census) && store(made, &census, threads);
  free(census.count);
  return done ? TREADLE_OK : OUT_OF_MEMORY(self->context);
}
