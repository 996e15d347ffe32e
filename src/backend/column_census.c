#include "backend/column_census.h"

#include "base/memory.h"
#include "base/threads.h"
#include "data/rows.h"

row_range column_census_rows(const column_census *census, const treadle_dataset *data, int part) {
  return rows_between(data, share_start(data->rows, part, census->parts),
                      share_start(data->rows, part + 1, census->parts));
}

static void count_columns(const matrix_source *source, column_census *census) {
  const treadle_dataset *data = source->data;
#pragma omp parallel for num_threads(census->parts)
  for (int part = 0; part < census->parts; part++) {
    int32_t *count = census->count + part * census->columns;
    row_range rows = column_census_rows(census, data, part);
    row_cursor cursor = row_cursor_at(data, rows.first);
    for (int64_t i = rows.first; i < rows.first + rows.count; i++) {
      sparse_row row = row_cursor_next(&cursor);
      for (int64_t k = 0; k < row.count; k++) count[row.column[k]]++;
    }
    if (source->bias >= 0) count[data->columns] = (int32_t)rows.count;
  }
}

column_census column_census_take(const matrix_source *source, int threads) {
  /* Enough parts to share the work, but never so many that their counts outweigh half the entries' indices. */
  column_census census = {threads_for(threads, source->entries, 2 * source->columns + 1), source->columns, NULL};
  census.count = allocate_zeroed(census.parts * census.columns, sizeof *census.count);
  if (census.count) count_columns(source, &census);
  return census;
}

/* Small counts are ordered exactly, so that loops over neighbouring lines end predictably; large ones by octave. */
enum { EXACT_COUNTS = 64, FULLNESS_LEVELS = EXACT_COUNTS + 32 };
static int fullness(int32_t count) {
  return count < EXACT_COUNTS ? count : EXACT_COUNTS + 31 - __builtin_clz((unsigned)count);
}

/* A counting sort. */
fullness_order order_by_fullness(int32_t *count_then_place, int64_t indices) {
  int32_t next[FULLNESS_LEVELS] = {0}, used = 0;
  for (int64_t index = 0; index < indices; index++) next[fullness(count_then_place[index])]++;
  for (int level = FULLNESS_LEVELS - 1; level > 0; level--) {
    int32_t members = next[level];
    next[level] = used;
    used += members;
  }
  fullness_order order = {used, next[1], allocate(used, sizeof *order.source)};
  for (int64_t index = 0; order.source && index < indices; index++) {
    int level = fullness(count_then_place[index]);
    if (level == 0) continue;
    count_then_place[index] = next[level];
    order.source[next[level]++] = (int32_t)index;
  }
  return order;
}

/* The places of columns without entries are never written, and so take no memory. */
fullness_order column_census_order(const column_census *census, int32_t **place) {
  *place = census->count ? allocate_zeroed(census->columns, sizeof **place) : NULL;
  if (!*place) return (fullness_order){0};
#pragma omp parallel for num_threads(census->parts)
  for (int64_t column = 0; column < census->columns; column++) {
    int32_t total = 0;
    for (int part = 0; part < census->parts; part++) total += census->count[part * census->columns + column];
    if (total) (*place)[column] = total;
  }
  return order_by_fullness(*place, census->columns);
}
