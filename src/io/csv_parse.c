/* A record is split and its numbers are read in the file's order; only a row that is kept is then written out, in the
 * schema's order. This file only notices that a cell is bad; csv_faults.c works out why. */
#include "io/csv_parse.h"

#include "base/memory.h"
#include "data/survey.h"
#include "io/cell_values.h"
#include "io/csv_faults.h"
#include "io/csv_numbers.h"
#include "io/parse_number.h"

#include <stdlib.h>

typedef union {
  double number; /* NaN if it is missing */
  token text;
} cell_content;

typedef struct {
  const csv_plan *plan;
  const text_piece *piece;
  piece_names *names; /* NULL if the schema is known */
  parsed_rows *rows;
  piece_outcome *outcome;
  bool with_survey, has_only_numbers;
  cell_content *cells; /* of the current record */
  const char *record;
  bool spans_lines, has_gap;  /* it may hold a line end; a cell that is needed is missing */
  int64_t entries, last_line; /* so far, and of the last row kept */
  int64_t unseen_cells, unseen_column;
} csv_parser;

/* A cell that is short, and has neither quotes nor padding. False, with nothing taken, for any other. */
static inline bool take_plain_cell(cell_cursor *cursor, token *cell) {
  const char separator = cursor->separator, *begin = cursor->next, *end = find_cell_end(begin, separator);
  if (*begin == '"' || *begin == ' ' || end[-1] == ' ' || end - begin == TEXT_MARGIN) return false;
  if (*end == separator && (separator != ANY_BLANKS || !is_separator(end[1]))) {
    cursor->next = end + 1;
  } else {
    const char *stop = end + (*end == '\r');
    if (*stop != '\n') return false;
    cursor->stop = stop;
    cursor->next = NULL;
  }
  *cell = (token){begin, end};
  return true;
}

/* Makes the line that is named the one on which the cell starts. */
static piece_outcome *outcome_at(const csv_parser *parser, const char *text) {
  parser->outcome->lines += count_line_ends(parser->record, text);
  return parser->outcome;
}

static bool note_gap(csv_parser *parser, int64_t column, token cell) {
  const treadle_missing missing = parser->plan->schema->missing;
  parser->has_gap = true;
  if (missing == TREADLE_MISSING_DROP || (missing != TREADLE_MISSING_REFUSE && column != parser->plan->label_column))
    return true;
  return refuse_missing_cell(parser->plan, column, cell, outcome_at(parser, cell.begin));
}

static bool read_unusual_number(csv_parser *parser, int64_t column, token cell) {
  double *number = &parser->cells[column].number;
  if (parser->plan->decimal_mark == ',' && parse_with_decimal_comma(cell, number)) return true;
  if (parse_truth(cell, number) && (column != parser->plan->label_column || !parser->names)) return true;
  *number = NAN;
  if (is_missing_number(cell)) return note_gap(parser, column, cell);
  return refuse_number_cell(parser->plan, column, cell, outcome_at(parser, cell.begin));
}

static bool read_text(csv_parser *parser, int64_t column, token cell) {
  const csv_plan *plan = parser->plan;
  parser->cells[column].text = cell;
  if (is_missing(cell)) {
    parser->cells[column].text.end = cell.begin;
    return note_gap(parser, column, cell);
  }
  const char *fault = name_fault(cell);
  if (fault)
    return refuse_line(outcome_at(parser, cell.begin), "%s: %s %s", csv_column_title(&plan->head, column).text,
                       quote(cell).text, fault);
  const bool must_be_word = column == plan->label_column && parser->names && !plan->takes_any_label;
  if (must_be_word && *cell.begin <= '9' && kind_of_cell(cell) == CELL_NUMBER)
    return refuse_number_among_classes(plan, cell, outcome_at(parser, cell.begin));
  return true;
}

/* Words such as NA are slow to rule out as numbers, so they are not tried as such. */
static inline bool read_cell(csv_parser *parser, int64_t column, token cell) {
  const csv_plan *plan = parser->plan;
  const column_role role = plan->columns[column].role;
  if (role != COLUMN_NUMBER) {
    if (role == COLUMN_IGNORED) return true;
    if (role == COLUMN_CATEGORY || plan->has_text_labels) return read_text(parser, column, cell);
  }
  const bool may_be_number =
      cell.end > cell.begin && (cell.end[-1] <= '9' || *cell.begin <= '9') && plan->decimal_mark == '.';
  if (may_be_number && parse_cell_number(cell.begin, cell.end, &parser->cells[column].number)) return true;
  return read_unusual_number(parser, column, cell);
}

/* A row of the wrong length is that above all, whatever else it seemed to be. */
static bool refuse_record(csv_parser *parser, int64_t first_line, const cell_cursor *cursor, int64_t column) {
  const csv_plan *plan = parser->plan;
  const csv_record record = measure_record(parser->piece, parser->record, cursor->separator);
  if (cursor->fault)
    return refuse_line(outcome_at(parser, cursor->stop), "%s: %s", csv_column_title(&plan->head, column).text,
                       cursor->fault);
  const bool may_fit = record.is_broken || (record.cells >= plan->head.columns && record.used <= plan->head.columns);
  if (may_fit && parser->outcome->cause[0]) return false;
  parser->outcome->lines = first_line;
  return refuse_ragged_row(plan, record.used > plan->head.columns ? record.used : record.cells, parser->outcome);
}

/* Returns the record's last line end, or NULL if it is bad. */
static const char *read_cells(csv_parser *parser) {
  const int64_t columns = parser->plan->head.columns, first_line = parser->outcome->lines;
  cell_cursor cursor = {
      .next = parser->record, .separator = parser->plan->head.sample.separator, .limit = parser->piece->end};
  int64_t column = 0;
  for (token cell; cursor.next; column++) {
    if (!take_plain_cell(&cursor, &cell)) {
      cell_cursor general = cursor; /* a copy, so that the cursor itself may stay in registers */
      token taken;
      parser->spans_lines = true;
      if (!cell_take(&general, &taken)) {
        general.stop = cursor.next;
        refuse_record(parser, first_line, &general, column);
        return NULL;
      }
      cursor = general;
      cell = taken;
    }
    if (column < columns ? !read_cell(parser, column, cell) : !token_is_empty(cell)) {
      column = -1;
      break;
    }
  }
  if (column >= columns) return cursor.stop;
  refuse_record(parser, first_line, &(cell_cursor){.separator = cursor.separator}, column);
  return NULL;
}

/* The text's number in `learnt`, where it is added if need be, or else in `known`; -1 if it has none. */
static int64_t number_of_text(token cell, name_list *learnt, const name_list *known) {
  char text[MOST_NAME_BYTES];
  const int64_t length = cell_copy(cell, text);
  return learnt ? names_include(learnt, text, length) : names_find(known, text, length);
}

static bool add_category(csv_parser *parser, int64_t source, csv_row *row) {
  const int64_t own = parser->plan->sources[source];
  const file_column *from = &parser->plan->columns[own];
  const token cell = parser->cells[own].text;
  if (token_is_empty(cell)) return true;
  name_list *learnt = parser->names ? &parser->names->categories[source] : NULL;
  const int64_t number = number_of_text(cell, learnt, &parser->plan->schema->columns[from->target].values);
  if (number < 0) {
    parser->unseen_cells++;
    if (own < parser->unseen_column) parser->unseen_column = own;
    return !learnt;
  }
  row->column[row->entries] = from->first_feature + (int32_t)(learnt ? 0 : number);
  row->value[row->entries++] = learnt ? (double)number : 1;
  return true;
}

static double fill_for(const csv_parser *parser, const file_column *column) {
  const data_schema *schema = parser->plan->schema;
  if (schema->missing != TREADLE_MISSING_MEAN) return 0;
  return parser->names ? NAN : schema->columns[column->target].fill;
}

/* False when memory runs out. */
static bool add_entries(csv_parser *parser, csv_row *row) {
  const csv_plan *plan = parser->plan;
  for (int64_t source = 0; source < plan->source_count; source++) {
    const file_column *from = &plan->columns[plan->sources[source]];
    if (from->role == COLUMN_CATEGORY) {
      if (!add_category(parser, source, row)) return false;
      continue;
    }
    double number = parser->cells[plan->sources[source]].number;
    if (isnan(number)) number = fill_for(parser, from);
    row->column[row->entries] = from->first_feature;
    row->value[row->entries] = number;
    row->entries += number != 0;
  }
  return true;
}

static bool find_label(const csv_parser *parser, double *label) {
  const csv_plan *plan = parser->plan;
  *label = 0;
  if (plan->label_column < 0) return true;
  const cell_content *cell = &parser->cells[plan->label_column];
  if (!plan->has_text_labels) {
    *label = cell->number;
    return true;
  }
  const int64_t number =
      number_of_text(cell->text, parser->names ? &parser->names->classes : NULL, &plan->schema->classes);
  *label = (double)(number + !parser->names);
  return number >= 0 || !parser->names;
}

static bool make_room(const csv_parser *parser, csv_row *row) {
  parsed_rows *rows = parser->rows;
  if (!buffer_reserve(&rows->column_numbers, parser->plan->source_count * (int64_t)sizeof(int32_t)) ||
      !buffer_reserve(&rows->values, parser->plan->source_count * (int64_t)sizeof(double)))
    return false;
  *row =
      (csv_row){.column = (int32_t *)buffer_end(&rows->column_numbers), .value = (double *)buffer_end(&rows->values)};
  return true;
}

static bool keep_row(csv_parser *parser, const csv_row *row) {
  parsed_rows *rows = parser->rows;
  const line_jump jump = {rows->block.rows, parser->outcome->lines};
  rows->column_numbers.length += row->entries * (int64_t)sizeof *row->column;
  rows->values.length += row->entries * (int64_t)sizeof *row->value;
  parser->entries += row->entries;
  if (!buffer_append(&rows->labels, &row->label, sizeof row->label) ||
      !buffer_append(&rows->starts, &parser->entries, sizeof parser->entries) ||
      (jump.line != parser->last_line + 1 && !buffer_append(&rows->jumps, &jump, sizeof jump)))
    return false;
  if (parser->with_survey) survey_row(&rows->survey, jump.line, row->label, row->entries, row->value);
  parser->last_line = jump.line;
  rows->block.rows++;
  return true;
}

static bool drop_row(parsed_rows *rows) {
  rows->dropped++;
  return buffer_append(&rows->drops, &rows->block.rows, sizeof rows->block.rows);
}

/* A comment, or a row whose cells are all empty. */
static bool is_skipped(const csv_parser *parser) {
  const char separator = parser->plan->head.sample.separator, *at = parser->record;
  if (*at > ',' && *at != ';') return false;
  if (is_comment_line(at, separator)) return true;
  while (is_blank(*at) || *at == separator || (at[0] == '"' && at[1] == '"' && at[2] != '"')) at += *at == '"' ? 2 : 1;
  return *at == '\n';
}

/* A blank line is a row only where a row needs no separator. */
static const char *skip_record(const csv_parser *parser) {
  const csv_head *head = &parser->plan->head;
  const char *end = rawmemchr(parser->record, '\n');
  const bool has_cells = head->columns == 1 || token_find((token){parser->record, end}, head->sample.separator);
  if (has_cells && !is_comment_line(parser->record, head->sample.separator))
    parser->plan->oddities->has_empty_row = true;
  return end + 1;
}

static const char *lack_memory(const csv_parser *parser) {
  run_out_of_memory(parser->outcome);
  return NULL;
}

/* Returns the next record, or NULL. */
static const char *take_record(csv_parser *parser) {
  parser->outcome->lines++;
  if (is_skipped(parser)) return skip_record(parser);
  csv_row row;
  if (!make_room(parser, &row)) return lack_memory(parser);
  const char *stop = parser->has_only_numbers ? csv_take_numbers(parser->plan, parser->record, &row) : NULL;
  if (stop) return keep_row(parser, &row) ? stop + 1 : lack_memory(parser);

  parser->spans_lines = parser->has_gap = false;
  stop = read_cells(parser);
  if (!stop) return NULL;
  const bool is_dropped = parser->has_gap && parser->plan->schema->missing == TREADLE_MISSING_DROP;
  if (is_dropped ? !drop_row(parser->rows)
                 : !find_label(parser, &row.label) || !add_entries(parser, &row) || !keep_row(parser, &row))
    return lack_memory(parser);
  if (parser->spans_lines && memchr(parser->record, '\n', (size_t)(stop - parser->record))) outcome_at(parser, stop);
  return stop + 1;
}

static void report_unseen(const csv_parser *parser) {
  table_oddities *oddities = parser->plan->oddities;
  oddities->unseen_cells += parser->unseen_cells;
  int64_t known = oddities->unseen_column;
  while (parser->unseen_column < known &&
         !atomic_compare_exchange_weak(&oddities->unseen_column, &known, parser->unseen_column))
    continue;
}

void csv_parse_and_learn(const csv_plan *plan, const text_piece *piece, bool with_survey, piece_names *names,
                         parsed_rows *rows, piece_outcome *outcome) {
  csv_parser parser = {.plan = plan,
                       .piece = piece,
                       .names = names,
                       .rows = rows,
                       .outcome = outcome,
                       .with_survey = with_survey,
                       .has_only_numbers = csv_has_only_numbers(plan),
                       .record = piece->begin,
                       .unseen_column = INT64_MAX};
  parser.cells = parsed_rows_restart(rows, 0) ? allocate(plan->head.columns, sizeof *parser.cells) : NULL;
  if (!parser.cells) {
    run_out_of_memory(outcome);
    return;
  }
  while (parser.record && parser.record < piece->end) parser.record = take_record(&parser);
  free(parser.cells);
  if (parser.unseen_cells > 0) report_unseen(&parser);
  rows->columns = plan->features;
  rows->block.start = (const int64_t *)rows->starts.bytes;
  rows->block.label = (const double *)rows->labels.bytes;
  rows->block.column = (const int32_t *)rows->column_numbers.bytes;
  rows->block.value = (const double *)rows->values.bytes;
}

void csv_parse(const csv_follower *follower, const text_piece *piece, bool with_survey, parsed_rows *rows,
               piece_outcome *outcome) {
  csv_parse_and_learn(follower, piece, with_survey, NULL, rows, outcome);
}
