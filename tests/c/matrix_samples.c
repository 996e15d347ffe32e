#include "matrix_samples.h"

#include "backend/arrays.h"
#include "check.h"
#include "random_numbers.h"

#include <stdlib.h>
#include <string.h>

static int64_t skewed_below(uint64_t *state, int64_t bound) {
  enum { PRIME = 1000003 };
  return (int64_t)(pow((double)bound + 1, random_share(state)) - 1) * PRIME % bound;
}

static entry draw_place(const matrix_sample *sample, uint64_t *state) {
  sample_pattern pattern = sample->pattern;
  entry e = {random_index(state, sample->rows), random_index(state, sample->columns), 0};
  if (pattern == PATTERN_SKEWED_ROWS || pattern == PATTERN_SKEWED_BOTH) e.row = skewed_below(state, sample->rows);
  if (pattern == PATTERN_SKEWED_COLUMNS || pattern == PATTERN_SKEWED_BOTH)
    e.column = skewed_below(state, sample->columns);
  if (pattern == PATTERN_BANDED) {
    int64_t width = 2 * sample->entries / sample->rows + 1;
    e.column = least(sample->columns - 1, e.row * sample->columns / sample->rows + random_index(state, width));
  }
  if (pattern == PATTERN_LONG_ROW && random_share(state) < 0.5) e.row = sample->rows / 2;
  if (pattern == PATTERN_LONG_COLUMN && random_share(state) < 0.5) e.column = sample->columns / 2;
  if (pattern == PATTERN_GAPS) e = (entry){e.row - e.row % 3, e.column - e.column % 3, 0};
  return e;
}

static bool has_only_ones(const matrix_sample *sample) {
  return sample->values == SAMPLE_ONES || sample->values == SAMPLE_NO_VALUES;
}

/* Entries of one cell have one sign, or are all 0: against infinity, it then does not matter when they are added. */
static double draw_value(const matrix_sample *sample, entry place, uint64_t *state) {
  if (has_only_ones(sample)) return 1;
  uint64_t cell = (uint64_t)(place.row * 1000003 + place.column) * 0x9e3779b97f4a7c15U;
  double share = random_share(&cell), size = fabs(random_spread(state, 8));
  if (sample->values == SAMPLE_NOT_FINITE && random_index(state, sample->entries) < 3)
    size = random_share(state) < 0.3 ? NAN : INFINITY;
  return share < 0.1 ? 0 : share < 0.55 ? size : -size;
}

/* A stable counting sort. Gives a new array of where each line starts. */
static int64_t *sort_entries(entry_list *list, bool by_rows) {
  int64_t lines = by_rows ? list->rows : list->columns, *start = must_allocate(lines + 2, sizeof *start);
  entry *sorted = must_allocate(list->count, sizeof *sorted), *end = list->entries + list->count;
  for (const entry *e = list->entries; e < end; e++) start[(by_rows ? e->row : e->column) + 2]++;
  for (int64_t line = 0; line < lines; line++) start[line + 2] += start[line + 1];
  for (const entry *e = list->entries; e < end; e++) sorted[start[(by_rows ? e->row : e->column) + 1]++] = *e;
  free(list->entries);
  list->entries = sorted;
  return start;
}

static void tidy(entry_list *list) {
  free(sort_entries(list, false));
  free(sort_entries(list, true));
  entry *entries = list->entries;
  int64_t kept = least(1, list->count);
  for (int64_t k = 1; k < list->count; k++)
    if (entries[k].row != entries[k - 1].row || entries[k].column != entries[k - 1].column)
      entries[kept++] = entries[k];
  list->count = kept;
}

static void fill_cells(entry_list *list, double share, uint64_t *state) {
  for (int64_t cell = 0; cell < list->rows * list->columns; cell++) {
    if (random_share(state) > share) continue;
    int64_t other = random_index(state, list->count + 1); /* shuffled as they come */
    list->entries[list->count++] = list->entries[other];
    list->entries[other] = (entry){cell / list->columns, cell % list->columns, 0};
  }
}

entry_list sample_entries(const matrix_sample *sample, number_type type, uint64_t *state) {
  int64_t cells = sample->rows * sample->columns;
  bool filled = sample->pattern == PATTERN_FILLED;
  entry_list list = {sample->rows, sample->columns,
                     .entries = must_allocate(filled ? cells : sample->entries, sizeof(entry))};
  list.repeats_itself = !filled && !sample->tidy && has_only_ones(sample);
  if (cells == 0) return list;
  if (filled) fill_cells(&list, (double)sample->entries / (double)cells, state);
  while (!filled && list.count < sample->entries) list.entries[list.count++] = draw_place(sample, state);
  if (sample->tidy) tidy(&list);
  for (entry *e = list.entries; e < list.entries + list.count; e++) {
    e->value = draw_value(sample, *e, state);
    if (type == FLOAT32 || sample->values == SAMPLE_FLOATS) e->value = (float)e->value;
  }
  return list;
}

/* Moves a host array to where the sample's arrays live. */
static const void *hand_in(sample_arrays *sample, void *numbers, int64_t count, int64_t item_bytes) {
  backend *holder = sample->holder;
  void **memory = &sample->allocations[sample->count++];
  size_t bytes = (size_t)(count * item_bytes), skipped = (size_t)(sample->shift * item_bytes);
  CHECK_OK(holder->context, holder->table->allocate(holder, skipped + bytes + (bytes == 0), memory));
  if (bytes) CHECK_OK(holder->context, holder->table->upload(holder, (char *)*memory + skipped, numbers, bytes));
  free(numbers);
  return (char *)*memory + skipped;
}

/* Frees `indices`. */
static const void *hand_in_indices(sample_arrays *sample, int64_t *indices, int64_t count, treadle_index_type type) {
  if (type == TREADLE_INT64) return hand_in(sample, indices, count, sizeof *indices);
  int32_t *narrow = must_allocate(count, sizeof *narrow);
  for (int64_t k = 0; k < count; k++) narrow[k] = (int32_t)indices[k];
  free(indices);
  return hand_in(sample, narrow, count, sizeof *narrow);
}

static const void *hand_in_places(sample_arrays *sample, const entry_list *list, bool rows) {
  int64_t *indices = must_allocate(list->count, sizeof *indices);
  for (int64_t k = 0; k < list->count; k++) indices[k] = rows ? list->entries[k].row : list->entries[k].column;
  return hand_in_indices(sample, indices, list->count, sample->arrays.index_type);
}

static void fill_sparse(sample_arrays *sample, const entry_list *given, bool with_values) {
  treadle_matrix_arrays *arrays = &sample->arrays;
  entry_list list = {given->rows, given->columns, given->count, .entries = must_allocate(given->count, sizeof(entry))};
  memcpy(list.entries, given->entries, (size_t)list.count * sizeof(entry));
  arrays->entries = list.count;
  if (arrays->format != TREADLE_COO)
    arrays->start = hand_in_indices(sample, sort_entries(&list, arrays->format == TREADLE_CSR),
                                    arrays_lines(arrays) + 1, arrays->start_type);
  if (arrays->format != TREADLE_CSR) arrays->row_of = hand_in_places(sample, &list, true);
  if (arrays->format != TREADLE_CSC) arrays->column_of = hand_in_places(sample, &list, false);
  if (with_values) {
    vectors values = {must_allocate(list.count, sizeof(double)), 0, number_type_of(arrays->type)};
    for (int64_t k = 0; k < list.count; k++) put(values, k, values.type, list.entries[k].value);
    arrays->values = hand_in(sample, values.data, list.count, (int64_t)number_bytes(values.type));
  }
  free(list.entries);
}

/* What lies between the lines is NaN. */
static void fill_dense(sample_arrays *sample, const entry_list *list) {
  treadle_matrix_arrays *arrays = &sample->arrays;
  CHECK_EQUAL(list->count, list->rows * list->columns);
  bool by_rows = arrays->format == TREADLE_DENSE_ROWS;
  int64_t lines = by_rows ? list->rows : list->columns, stride = (by_rows ? list->columns : list->rows) + sample->shift;
  int64_t count = greatest(0, lines * stride - sample->shift);
  vectors cells = {must_allocate(count, sizeof(double)), stride, number_type_of(arrays->type)};
  for (int64_t k = 0; k < count; k++) put(cells, k, cells.type, NAN);
  for (const entry *e = list->entries; e < list->entries + list->count; e++)
    put(cells, by_rows ? e->row * stride + e->column : e->column * stride + e->row, cells.type, e->value);
  arrays->stride = sample->shift ? stride : 0;
  arrays->values = hand_in(sample, cells.data, count, (int64_t)number_bytes(cells.type));
}

void sample_arrays_fill(sample_arrays *sample, const entry_list *list, bool with_values) {
  sample->arrays.rows = list->rows;
  sample->arrays.columns = list->columns;
  if (arrays_are_dense(&sample->arrays))
    fill_dense(sample, list);
  else
    fill_sparse(sample, list, with_values);
}

void sample_arrays_release(sample_arrays *sample) {
  while (sample->count > 0) sample->holder->table->release(sample->holder, sample->allocations[--sample->count]);
}
