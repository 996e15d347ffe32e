#include "io/arrays/array_read.h"

#include "base/memory.h"
#include "data/survey.h"
#include "io/arrays/array_columns.h"

#include <stdlib.h>

typedef struct {
  const input_file *input;
  const treadle_dataset *like;
  treadle_dataset *dataset;
  array_table table;
  column_plan plan;
  buffer starts, labels, columns, values; /* of the block that is being filled */
  bool has_other_than_ones;
  buffer dropped, text;
} array_reader;

/* A row's entries, past the end of the block. */
typedef struct {
  int64_t count;
  int32_t *column;
  double *value;
} row_entries;

static bool fetch_row(array_reader *reader, int64_t row, row_entries *entries) {
  const int64_t room = array_table_row_room(&reader->table, row);
  if (!buffer_reserve(&reader->columns, room * (int64_t)sizeof(int32_t)) ||
      !buffer_reserve(&reader->values, room * (int64_t)sizeof(double)))
    return false;
  entries->column = (int32_t *)buffer_end(&reader->columns);
  entries->value = (double *)buffer_end(&reader->values);
  entries->count = array_table_row(&reader->table, row, entries->column, entries->value);
  return true;
}

typedef struct {
  long double sum; /* so that it neither overflows nor loses digits */
  int64_t gaps;
} column_total;

static treadle_status fill_in_means(array_reader *reader, column_total *totals) {
  const array_table *table = &reader->table;
  for (int64_t row = 0; row < table->rows; row++) {
    row_entries entries;
    if (!fetch_row(reader, row, &entries)) return OUT_OF_MEMORY(reader->input->context);
    for (int64_t i = 0; i < entries.count; i++) {
      totals[entries.column[i]].gaps += isnan(entries.value[i]) != 0;
      if (isfinite(entries.value[i])) totals[entries.column[i]].sum += entries.value[i];
    }
  }
  for (int64_t column = 0; column < table->columns; column++) {
    if (reader->plan.uses[column].feature == NO_FEATURE) continue;
    if (totals[column].gaps == table->rows)
      return REFUSE_FILE(reader->input, "column %" PRId64 " is NaN throughout, so it has no mean: use --ignore",
                         column + 1);
    reader->plan.uses[column].fill = reader->dataset->schema.columns[column].fill =
        (double)(totals[column].sum / (table->rows - totals[column].gaps));
  }
  return TREADLE_OK;
}

static treadle_status find_means(array_reader *reader) {
  column_total *totals = allocate_zeroed(reader->table.columns, sizeof *totals);
  treadle_status status = totals ? fill_in_means(reader, totals) : OUT_OF_MEMORY(reader->input->context);
  free(totals);
  return status;
}

/* NaN if the text is empty, and 0 if the training data did not have it. */
static treadle_status number_text_label(array_reader *reader, int64_t row, double *label) {
  name_list *classes = &reader->dataset->schema.classes;
  buffer *text = &reader->text;
  if (!npy_text(&reader->table.labels, row, text)) return OUT_OF_MEMORY(reader->input->context);
  int64_t number = names_find(reader->like ? &reader->like->schema.classes : classes, text->bytes, text->length);
  if (number < 0 && !reader->like && text->length > 0) {
    number = classes->count;
    if (!names_append(classes, text->bytes, text->length)) return OUT_OF_MEMORY(reader->input->context);
  }
  *label = text->length > 0 ? (double)number + 1 : NAN;
  return TREADLE_OK;
}

static treadle_status find_label(array_reader *reader, int64_t row, const row_entries *entries, double *label) {
  const array_table *table = &reader->table;
  if (npy_holds_text(&table->labels.layout)) return number_text_label(reader, row, label);
  *label = table->labels_name ? npy_number(&table->labels, row) : 0;
  for (int64_t i = 0; i < entries->count && entries->column[i] <= reader->plan.label; i++)
    if (entries->column[i] == reader->plan.label) *label = entries->value[i];
  return TREADLE_OK;
}

static bool has_gap(const column_plan *plan, const row_entries *entries) {
  for (int64_t i = 0; i < entries->count; i++)
    if (isnan(entries->value[i]) && use_of_column(plan, entries->column[i]).feature != NO_FEATURE) return true;
  return false;
}

/* Turns columns into features, in place, and leaves out zeros. */
static treadle_status keep_features(array_reader *reader, int64_t row, row_entries *entries) {
  int64_t kept = 0;
  for (int64_t i = 0; i < entries->count; i++) {
    const column_use use = use_of_column(&reader->plan, entries->column[i]);
    double value = entries->value[i];
    if (use.feature == NO_FEATURE) continue;
    if (isnan(value) && reader->plan.missing != TREADLE_MISSING_REFUSE) value = use.fill;
    if (!isfinite(value))
      return REFUSE_FILE(reader->input, "row %" PRId64 ": column %d is %s", row + 1, entries->column[i] + 1,
                         isnan(value) ? "NaN: train with --missing zero, mean or drop" : "infinite");
    entries->column[kept] = use.feature;
    entries->value[kept] = value;
    kept += value != 0;
    reader->has_other_than_ones |= value != 0 && value != 1;
  }
  entries->count = kept;
  return TREADLE_OK;
}

static treadle_status add_row(array_reader *reader, int64_t row) {
  treadle_context *context = reader->input->context;
  treadle_dataset *dataset = reader->dataset;
  const bool drops = reader->plan.missing == TREADLE_MISSING_DROP;
  row_entries entries;
  double label = NAN;
  if (!fetch_row(reader, row, &entries)) return OUT_OF_MEMORY(context);
  if (!drops || !has_gap(&reader->plan, &entries)) TRY(find_label(reader, row, &entries, &label));
  if (drops && isnan(label))
    return buffer_append(&reader->dropped, &row, sizeof row) ? TREADLE_OK : OUT_OF_MEMORY(context);
  if (!isfinite(label))
    return REFUSE_FILE(reader->input, "row %" PRId64 ": the label is %s", row + 1,
                       isnan(label) ? "missing: --missing drop leaves such rows out" : "infinite");
  TRY(keep_features(reader, row, &entries));
  survey_row(&dataset->survey, row + 1, label, entries.count, entries.value);
  TRY(dataset_set_line(context, dataset, row - reader->dropped.length / (int64_t)sizeof row, row + 1));
  reader->columns.length += entries.count * (int64_t)sizeof(int32_t);
  reader->values.length += entries.count * (int64_t)sizeof(double);
  const int64_t end = reader->values.length / (int64_t)sizeof(double);
  const bool fits =
      buffer_append(&reader->labels, &label, sizeof label) && buffer_append(&reader->starts, &end, sizeof end);
  return fits ? TREADLE_OK : OUT_OF_MEMORY(context);
}

/* Takes rows from `*row` on. */
static treadle_status add_block(array_reader *reader, int64_t piece_bytes, int64_t *row) {
  treadle_context *context = reader->input->context;
  reader->starts.length = reader->labels.length = reader->columns.length = reader->values.length = 0;
  reader->has_other_than_ones = false;
  if (!buffer_append(&reader->starts, &(int64_t){0}, sizeof(int64_t))) return OUT_OF_MEMORY(context);
  do TRY(add_row(reader, (*row)++));
  while (*row < reader->table.rows && reader->labels.length + reader->values.length < piece_bytes);
  row_block block = {.rows = reader->labels.length / (int64_t)sizeof(double),
                     .start = (const int64_t *)reader->starts.bytes,
                     .column = (const int32_t *)reader->columns.bytes,
                     .value = reader->has_other_than_ones ? (const double *)reader->values.bytes : NULL,
                     .label = (const double *)reader->labels.bytes};
  if (block.rows == 0) return TREADLE_OK;
  if (!block_store(&block, &reader->dataset->storage)) return OUT_OF_MEMORY(context);
  return dataset_append(context, reader->dataset, &block);
}

static treadle_status check_kind_of_labels(const array_reader *reader) {
  const bool were_text = reader->like->schema.classes.count > 0;
  if (reader->plan.lacks_labels || were_text == npy_holds_text(&reader->table.labels.layout)) return TREADLE_OK;
  return REFUSE_FILE(reader->input, "the labels are %s, but those of the training data were %s",
                     were_text ? "numbers" : "text", were_text ? "text" : "numbers");
}

static treadle_status read_rows(array_reader *reader, const treadle_read_options *options, int64_t piece_bytes) {
  TRY(plan_columns(reader->input, &reader->table, options, reader->dataset, &reader->plan));
  if (reader->like) TRY(check_kind_of_labels(reader));
  if (!reader->like && reader->plan.missing == TREADLE_MISSING_MEAN) TRY(find_means(reader));
  for (int64_t row = 0; row < reader->table.rows;) {
    TRY(add_block(reader, piece_bytes, &row));
    TRY(report_progress(reader->input->context, "read", (double)row / (double)reader->table.rows));
  }
  if (reader->dataset->rows > 0 || reader->input->is_shard) return TREADLE_OK;
  return REFUSE_FILE(reader->input, "%s", "every row has a NaN, so none is left");
}

treadle_status array_read(input_file *input, const treadle_read_options *options, int64_t piece_bytes,
                          treadle_dataset *dataset) {
  array_reader reader = {.input = input, .like = options->like, .dataset = dataset};
  treadle_status status = array_table_read(input, &reader.table);
  if (status == TREADLE_OK) status = read_rows(&reader, options, piece_bytes);
  input->lacks_labels = reader.plan.lacks_labels;
  dataset->dropped = (int64_t *)reader.dropped.bytes;
  dataset->dropped_rows = reader.dropped.length / (int64_t)sizeof(int64_t);
  array_table_release(&reader.table);
  free(reader.plan.uses);
  buffer *const scratch[] = {&reader.starts, &reader.labels, &reader.columns, &reader.values, &reader.text};
  for (size_t i = 0; i < sizeof scratch / sizeof(buffer *); i++) buffer_release(scratch[i]);
  return status;
}
