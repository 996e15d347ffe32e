/* A text file to a table. The first line with cells sets the layout; all threads then parse pieces of the rest, which
 * the calling one moves into the columns in order. */
#include "io/table_read.h"

#include "base/memory.h"
#include "io/cells.h"
#include "io/file_error.h"
#include "io/table_parse.h"

#include <stdio.h>
#include <stdlib.h>

enum {
  PIECE_BYTES = 256 << 10, /* its numbers are still in cache when they are moved */
  MOST_COLUMNS = 1 << 16   /* each is an allocation: a longer line is surely a column, written as a row */
};

typedef struct {
  int seen;             /* the flags of table_parse.h */
  bad_cell first_comma; /* if it has any; with the file's own line number */
} column_notes;

typedef struct {
  input_file *input;
  bool takes_unusual_numbers;
  table_layout layout;
  treadle_table *table;
  column_notes *notes;
  table_piece *slots;
} table_reader;

static treadle_status spoil_column(table_reader *reader, const bad_cell *bad) {
  table_column *column = &reader->table->columns[bad->column];
  if (column->fault) return TREADLE_OK;
  char *message = NULL;
  if (asprintf(&message, "%s: line %" PRId64 ": column %d: %s %s", reader->input->name, bad->line, bad->column + 1,
               strcmp(bad->text.text, "''") == 0 ? "the cell" : bad->text.text, bad->fault) < 0)
    return OUT_OF_MEMORY(reader->input->context);
  column->fault = message;
  return TREADLE_OK;
}

static treadle_status note_cells(table_reader *reader, const table_piece *piece) {
  const bad_cell *cells = (const bad_cell *)piece->bad_cells.bytes;
  for (int64_t i = 0; i < piece->bad_cells.length / (int64_t)sizeof *cells; i++) {
    bad_cell bad = cells[i];
    column_notes *notes = &reader->notes[bad.column];
    bad.line += reader->input->lines;
    if (bad.fault) TRY(spoil_column(reader, &bad));
    if (!bad.fault && !(notes->seen & HAS_COMMA)) notes->first_comma = bad;
  }
  for (int i = 0; i < reader->table->column_count; i++) reader->notes[i].seen |= piece->seen.bytes[i];
  return TREADLE_OK;
}

/* Commas are decimal if one of them must be, and no number has a point. Only columns of numbers have a say. */
static treadle_status settle_commas(table_reader *reader) {
  int seen = 0;
  for (int i = 0; i < reader->table->column_count; i++)
    if (!(reader->notes[i].seen & HAS_BAD_CELL)) seen |= reader->notes[i].seen;
  if ((seen & HAS_DECIMAL_COMMA) && !(seen & HAS_POINT)) return TREADLE_OK;
  for (column_notes *notes = reader->notes; notes < reader->notes + reader->table->column_count; notes++) {
    if (!(notes->seen & HAS_COMMA)) continue;
    notes->first_comma.fault = seen & HAS_POINT
                                   ? "has a comma in a number, but others have a point: write them all as 1234.5"
                                   : "has a comma in a number, which may part thousands: write 1234 or 1.234";
    TRY(spoil_column(reader, &notes->first_comma));
  }
  return TREADLE_OK;
}

static treadle_status append_rows(table_reader *reader, const table_piece *piece) {
  treadle_table *table = reader->table;
  const double *numbers = (const double *)piece->numbers.bytes;
  const int64_t *lines = (const int64_t *)piece->lines.bytes, rows = piece->lines.length / (int64_t)sizeof *lines;
  if (!table_reserve(table, rows)) return OUT_OF_MEMORY(reader->input->context);
  for (int64_t row = 0; row < rows; row++, table->rows++) {
    table->lines[table->rows] = reader->input->lines + lines[row];
    for (int i = 0; i < table->column_count; i++) table->columns[i].numbers[table->rows] = *numbers++;
  }
  return note_cells(reader, piece);
}

static char *copy_name(token cell) {
  char *name = malloc((size_t)(cell.end - cell.begin) + 1);
  if (name) name[cell_copy(cell, name)] = '\0';
  return name;
}

static treadle_status read_header(table_reader *reader, const char *line) {
  cell_cursor cursor = {.next = line, .separator = reader->layout.separator};
  token cell;
  for (int i = 0; i < reader->table->column_count && cell_take(&cursor, &cell); i++) {
    reader->table->columns[i].name = copy_name(cell);
    if (!reader->table->columns[i].name) return OUT_OF_MEMORY(reader->input->context);
  }
  return TREADLE_OK;
}

static treadle_status read_first_row(table_reader *reader, const text_piece *line) {
  treadle_context *context = reader->input->context;
  table_piece row = {0};
  piece_outcome outcome = {0};
  table_parse(&reader->layout, line, &row, &outcome);
  treadle_status status = outcome.out_of_memory ? OUT_OF_MEMORY(context) : append_rows(reader, &row);
  table_piece_release(&row);
  TRY(status);
  if (!outcome.cause[0]) return TREADLE_OK;
  return FAIL_AT_LINE(context, reader->input->name, reader->layout.first_line, "%s", outcome.cause);
}

static treadle_status fail_without_rows(const input_file *input) {
  return FAIL(input->context, TREADLE_ERROR_INPUT, "%s: the file has no rows of numbers", input->name);
}

static treadle_status read_first_line(table_reader *reader, buffer *storage) {
  input_file *input = reader->input;
  text_piece line;
  for (;; input->lines++) {
    int error = input_take(input, 1, storage, &line);
    if (error) return input_fail(input, error);
    if (line.begin == line.end) return fail_without_rows(input);
    if (line_has_cells(line.begin)) break;
  }
  reader->layout = table_layout_of(line.begin, input->lines + 1);
  reader->layout.takes_unusual_numbers = reader->takes_unusual_numbers;
  if (reader->layout.columns > MOST_COLUMNS)
    return FAIL_AT_LINE(input->context, input->name, input->lines + 1, "it has over %d cells", MOST_COLUMNS);
  reader->table = table_create((int)reader->layout.columns);
  reader->notes = allocate_zeroed(reader->layout.columns, sizeof *reader->notes);
  if (!reader->table || !reader->notes) return OUT_OF_MEMORY(input->context);
  reader->table->starts_like_decimal_comma = is_like_decimal_comma(&reader->layout, line.begin);
  TRY(reader->layout.has_header ? read_header(reader, line.begin) : read_first_row(reader, &line));
  input->lines++;
  return TREADLE_OK;
}

static void parse_piece(void *job, const pipeline_task *task, const text_piece *piece, piece_outcome *outcome) {
  table_reader *reader = job;
  table_parse(&reader->layout, piece, &reader->slots[task->slot], outcome);
}

static treadle_status commit_piece(void *job, int slot) {
  table_reader *reader = job;
  return append_rows(reader, &reader->slots[slot]);
}

static treadle_status read_other_lines(table_reader *reader) {
  int threads = scan_threads(reader->input, PIECE_BYTES), slots = pipeline_slots(threads);
  reader->slots = pipeline_allocate(slots, sizeof *reader->slots);
  if (!reader->slots) return OUT_OF_MEMORY(reader->input->context);
  const text_consumer consumer = {reader, "read", PIECE_BYTES, threads, parse_piece, commit_piece};
  treadle_status status = scan_text(reader->input, &consumer);
  for (int slot = 0; slot < slots; slot++) table_piece_release(&reader->slots[slot]);
  free(reader->slots);
  TRY(status);
  return reader->table->rows > 0 ? settle_commas(reader) : fail_without_rows(reader->input);
}

treadle_status table_read(input_file *input, bool takes_unusual_numbers, treadle_table **table) {
  table_reader reader = {.input = input, .takes_unusual_numbers = takes_unusual_numbers};
  buffer storage = {0};
  treadle_status status = read_first_line(&reader, &storage);
  if (status == TREADLE_OK) status = read_other_lines(&reader);
  buffer_release(&storage);
  free(reader.notes);
  if (status != TREADLE_OK) treadle_table_destroy(reader.table);
  *table = status == TREADLE_OK ? reader.table : NULL;
  return status;
}

treadle_status treadle_table_read(treadle_context *context, const char *path, treadle_table **table) {
  input_file input;
  *table = NULL;
  treadle_status status = input_open(context, path, &input);
  if (status == TREADLE_OK) status = table_read(&input, false, table);
  return input_finish(&input, status);
}
