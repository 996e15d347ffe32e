/* A table to a data set. Each thread numbers the texts of its piece by itself; the commits, which come in order, turn
 * those numbers into the file's. So classes and categories are numbered as one thread would number them. */
#include "io/csv.h"

#include "base/memory.h"
#include "data/model.h"
#include "io/csv_parse.h"
#include "io/csv_settle.h"
#include "io/csv_spellings.h"
#include "io/file_error.h"

#include <stdlib.h>

typedef struct {
  parsed_rows rows;
  arena storage;
} table_worker;

typedef struct {
  OWN_CACHE_LINE row_block block;
  number_survey survey;
  buffer jumps, drops;
  piece_names names;
} stored_records;

typedef struct {
  input_file *input;
  const csv_plan *plan;
  treadle_dataset *dataset;
  bool has_categories, needs_settling;
  int64_t categories;
  table_worker *workers;
  stored_records *slots;
  buffer numbers, offsets; /* of int64_t: the file's number for each text of a piece, and where each source's begin */
  buffer dropped;          /* holds the data set's */
} csv_reader;

static void trade(buffer *one, buffer *other) {
  const buffer spare = *one;
  *one = *other;
  *other = spare;
}

static void forget_names(const csv_plan *plan, piece_names *names) {
  names_release(&names->classes);
  for (int64_t source = 0; names->categories && source < plan->source_count; source++)
    names_release(&names->categories[source]);
  free(names->categories);
  names->categories = NULL;
}

static void store_records(void *job, const pipeline_task *task, const text_piece *piece, piece_outcome *outcome) {
  csv_reader *reader = job;
  const csv_plan *plan = reader->plan;
  table_worker *worker = &reader->workers[task->worker];
  stored_records *stored = &reader->slots[task->slot];
  forget_names(plan, &stored->names);
  if (reader->has_categories) stored->names.categories = allocate_zeroed(plan->source_count, sizeof(name_list));
  outcome->out_of_memory = reader->has_categories && !stored->names.categories;
  if (outcome->out_of_memory) return;
  csv_parse_and_learn(plan, piece, !reader->needs_settling, plan->is_training ? &stored->names : NULL, &worker->rows,
                      outcome);
  stored->block = worker->rows.block;
  stored->survey = worker->rows.survey;
  trade(&stored->jumps, &worker->rows.jumps); /* the worker moves on before the commit */
  trade(&stored->drops, &worker->rows.drops);
  if (outcome->out_of_memory || stored->block.rows == 0) return;
  if (!reader->needs_settling) block_forget_ones(&stored->block);
  if (!block_store(&stored->block, &worker->storage)) run_out_of_memory(outcome);
}

/* Adds a piece's texts to the file's, and appends their numbers there. */
static bool merge_names(const name_list *piece, name_list *file, buffer *numbers) {
  for (int64_t i = 0; i < piece->count; i++) {
    const char *name = names_at(piece, i);
    const int64_t number = names_include(file, name, (int64_t)strlen(name));
    if (number < 0 || !buffer_append(numbers, &number, sizeof number)) return false;
  }
  return true;
}

static treadle_status number_classes(csv_reader *reader, const stored_records *stored) {
  const input_file *input = reader->input;
  name_list *classes = &reader->dataset->schema.classes;
  reader->numbers.length = 0;
  if (!merge_names(&stored->names.classes, classes, &reader->numbers)) return OUT_OF_MEMORY(input->context);
  if (classes->count > MOST_CLASSES)
    return FAIL(input->context, TREADLE_ERROR_INPUT,
                "%s: %s has over %d different texts, the limit for classes: choose the "
                "label with --label",
                input->name, csv_column_title(&reader->plan->head, reader->plan->label_column).text, MOST_CLASSES);
  const int64_t *numbers = (const int64_t *)reader->numbers.bytes;
  double *label = (double *)stored->block.label;
  for (int64_t row = 0; row < stored->block.rows; row++) label[row] = (double)(numbers[(int64_t)label[row]] + 1);
  return TREADLE_OK;
}

static treadle_status merge_categories(csv_reader *reader, const piece_names *names) {
  const input_file *input = reader->input;
  reader->numbers.length = reader->offsets.length = 0;
  for (int64_t source = 0; source < reader->plan->source_count; source++) {
    schema_column *column = &reader->dataset->schema.columns[reader->plan->sources[source]];
    const int64_t before = column->values.count;
    const int64_t offset = column->role == COLUMN_CATEGORY ? reader->numbers.length / (int64_t)sizeof offset : -1;
    if (!buffer_append(&reader->offsets, &offset, sizeof offset) ||
        !merge_names(&names->categories[source], &column->values, &reader->numbers))
      return OUT_OF_MEMORY(input->context);
    reader->categories += column->values.count - before;
  }
  if (reader->categories <= MOST_CATEGORIES) return TREADLE_OK;
  return FAIL(input->context, TREADLE_ERROR_INPUT,
              "%s: the columns in --categorical have over %d different values, the "
              "limit: --ignore those that only name the rows",
              input->name, MOST_CATEGORIES);
}

static treadle_status number_categories(csv_reader *reader, const stored_records *stored) {
  TRY(merge_categories(reader, &stored->names));
  const int64_t *numbers = (const int64_t *)reader->numbers.bytes, *offsets = (const int64_t *)reader->offsets.bytes;
  const int64_t entries = block_entries(&stored->block);
  double *value = (double *)stored->block.value;
  for (int64_t k = 0; k < entries; k++) {
    const int64_t offset = offsets[stored->block.column[k]];
    if (offset >= 0) value[k] = (double)numbers[offset + (int64_t)value[k]];
  }
  return TREADLE_OK;
}

static bool list_drops(csv_reader *reader, const buffer *drops) {
  treadle_dataset *dataset = reader->dataset;
  const int64_t *kept_before = (const int64_t *)drops->bytes;
  for (int64_t i = 0; i < drops->length / (int64_t)sizeof *kept_before; i++, dataset->dropped_rows++) {
    const int64_t row = dataset->rows + kept_before[i] + dataset->dropped_rows;
    if (!buffer_append(&reader->dropped, &row, sizeof row)) return false;
  }
  return true;
}

static treadle_status append_records(void *job, int slot) {
  csv_reader *reader = job;
  const stored_records *stored = &reader->slots[slot];
  if (!list_drops(reader, &stored->drops)) return OUT_OF_MEMORY(reader->input->context);
  if (stored->block.rows == 0) return TREADLE_OK;
  if (stored->names.classes.count > 0) TRY(number_classes(reader, stored));
  if (reader->has_categories) TRY(number_categories(reader, stored));
  return append_stored_rows(reader->input, &stored->block, &stored->jumps, &stored->survey, reader->dataset);
}

static treadle_status scan_records(csv_reader *reader, int64_t piece_bytes) {
  input_file *input = reader->input;
  const int threads = scan_threads(input, piece_bytes), slots = pipeline_slots(threads);
  reader->workers = pipeline_allocate(threads, sizeof *reader->workers);
  reader->slots = pipeline_allocate(slots, sizeof *reader->slots);
  const text_consumer consumer = {reader, "read", piece_bytes, threads, store_records, append_records};
  treadle_status status =
      reader->workers && reader->slots ? scan_text(input, &consumer) : OUT_OF_MEMORY(input->context);
  reader->dataset->dropped = (int64_t *)reader->dropped.bytes;
  for (table_worker *worker = reader->workers; worker && worker < reader->workers + threads; worker++) {
    arena_adopt(&reader->dataset->storage, &worker->storage);
    parsed_rows_release(&worker->rows);
  }
  for (stored_records *slot = reader->slots; slot && slot < reader->slots + slots; slot++) {
    forget_names(reader->plan, &slot->names);
    buffer_release(&slot->jumps);
    buffer_release(&slot->drops);
  }
  free(reader->workers);
  free(reader->slots);
  buffer_release(&reader->numbers);
  buffer_release(&reader->offsets);
  return status;
}

static treadle_status read_records(input_file *input, const csv_plan *plan, int64_t piece_bytes,
                                   treadle_dataset *dataset) {
  csv_reader reader = {.input = input, .plan = plan, .dataset = dataset};
  for (int64_t column = 0; plan->is_training && column < plan->head.columns; column++)
    reader.has_categories |= plan->columns[column].role == COLUMN_CATEGORY;
  reader.needs_settling = plan->is_training && (reader.has_categories || plan->has_text_labels ||
                                                plan->schema->missing == TREADLE_MISSING_MEAN);
  TRY(scan_records(&reader, piece_bytes));
  if (dataset->rows == 0 && dataset->dropped_rows > 0 && input->is_shard) return TREADLE_OK;
  if (dataset->rows == 0 && dataset->dropped_rows > 0)
    return FAIL(input->context, TREADLE_ERROR_INPUT,
                "%s: every row has a missing cell, so --missing drop leaves none: "
                "--ignore the columns that are mostly empty",
                input->name);
  if (dataset->rows == 0) return csv_refuse_no_rows(input);
  if (reader.needs_settling) TRY(csv_settle(input->context, plan, dataset));
  dataset->columns = schema_features(plan->schema);
  csv_warn_of_unseen(plan, input);
  return plan->is_training ? csv_warn_of_spellings(input, plan) : TREADLE_OK;
}

static treadle_status plan_like(input_file *input, const treadle_dataset *training, data_schema *schema,
                                csv_plan **plan) {
  TRY(schema_copy(input->context, &training->schema, schema));
  TRY(csv_follow(input, schema, training->columns, plan));
  if (csv_has_labels(*plan)) return TREADLE_OK;
  return FAIL_AT_LINE(input->context, input->name, (*plan)->head.first_line, "%s",
                      "the table has no labels, which held-out rows need");
}

treadle_status csv_read(input_file *input, const treadle_read_options *options, int64_t piece_bytes,
                        treadle_dataset *dataset) {
  csv_plan *plan = NULL;
  treadle_status status = options->like ? plan_like(input, options->like, &dataset->schema, &plan)
                                        : csv_plan_training(input, options, &dataset->schema, &plan);
  if (status == TREADLE_OK) status = read_records(input, plan, piece_bytes, dataset);
  if (status == TREADLE_OK) input->dialect = (table_dialect){plan->head.sample.separator, plan->decimal_mark};
  csv_follower_destroy(plan);
  return status;
}
