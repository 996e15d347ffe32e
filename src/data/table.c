#include "data/table.h"

#include "base/error.h"
#include "base/integers.h"
#include "base/memory.h"

#include <stdlib.h>

treadle_table *table_create(int columns) {
  treadle_table *table = allocate_zeroed(1, sizeof *table);
  if (!table) return NULL;
  table->column_count = columns;
  table->columns = allocate_zeroed(columns, sizeof *table->columns);
  if (table->columns) return table;
  free(table);
  return NULL;
}

bool table_reserve(treadle_table *table, int64_t more) {
  if (table->rows + more <= table->capacity) return true;
  int64_t capacity = greatest(table->rows + more, 2 * table->capacity);
  for (int i = 0; i < table->column_count; i++) {
    double *numbers = reallocarray(table->columns[i].numbers, (size_t)capacity, sizeof *numbers);
    if (!numbers) return false;
    table->columns[i].numbers = numbers;
  }
  int64_t *lines = reallocarray(table->lines, (size_t)capacity, sizeof *lines);
  if (!lines) return false;
  table->lines = lines;
  table->capacity = capacity;
  return true;
}

void treadle_table_destroy(treadle_table *table) {
  if (!table) return;
  for (int i = 0; i < table->column_count; i++) {
    free(table->columns[i].name);
    free(table->columns[i].numbers);
    free(table->columns[i].fault);
  }
  free(table->columns);
  free(table->lines);
  free(table);
}

int64_t treadle_table_rows(const treadle_table *table) { return table->rows; }
int treadle_table_columns(const treadle_table *table) { return table->column_count; }
const char *treadle_table_name(const treadle_table *table, int column) { return table->columns[column].name; }
int64_t treadle_table_line(const treadle_table *table, int64_t row) { return table->lines[row]; }

treadle_status treadle_table_numbers(treadle_context *context, const treadle_table *table, int column,
                                     const double **numbers) {
  if (column < 0 || column >= table->column_count)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the table has columns 0 to %d, not %d", table->column_count - 1,
                column);
  if (table->columns[column].fault) return FAIL(context, TREADLE_ERROR_INPUT, "%s", table->columns[column].fault);
  *numbers = table->columns[column].numbers;
  return TREADLE_OK;
}
