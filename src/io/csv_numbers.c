#include "io/csv_numbers.h"

#include "io/cells.h"
#include "io/parse_number.h"

bool csv_has_only_numbers(const csv_plan *plan) {
  if (plan->has_text_labels || plan->decimal_mark != '.' || plan->head.sample.separator == ANY_BLANKS) return false;
  if (plan->source_count + csv_has_labels(plan) != plan->head.columns) return false;
  for (int64_t source = 0; source < plan->source_count; source++) {
    const file_column *column = &plan->columns[source + (csv_has_labels(plan) && source >= plan->label_column)];
    if (column->role != COLUMN_NUMBER || column->first_feature != source) return false;
  }
  return true;
}

static void drop_zeros(csv_row *row, int64_t count) {
  int64_t entries = 0;
  for (int32_t feature = 0; feature < count; feature++) {
    const double number = row->value[feature];
    row->column[entries] = feature;
    row->value[entries] = number;
    entries += number != 0;
  }
  row->entries = entries;
}

const char *csv_take_numbers(const csv_plan *plan, const char *record, csv_row *row) {
  const char separator = plan->head.sample.separator, *end = record;
  const int64_t last = plan->head.columns - 1, label_column = plan->label_column;
  const char *window = record; /* whose ends are all found at once, so that no cell waits for the one before */
  uint64_t ends = mark_cell_ends(window, separator);
  double *value = row->value;
  for (int64_t column = 0; column <= last; column++, record = end + 1, ends &= ends - 1) {
    while (!ends) ends = mark_cell_ends(window += TEXT_MARGIN, separator);
    end = window + (unsigned)__builtin_ctzll(ends);
    if (*end != separator && column < last) return NULL;
    if (!parse_cell_number(record, end, column == label_column ? &row->label : value++)) return NULL;
  }
  end += *end == '\r';
  if (*end != '\n') return NULL;
  drop_zeros(row, plan->source_count);
  return end;
}
