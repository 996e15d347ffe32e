/* The parser only notices that a word is bad; libsvm_faults.c works out why. An entry costs a chain of loads, each
 * waiting for the length of the number before it, and no branch that depends on that length. */
#include "io/libsvm_parse.h"

#include "base/error.h"
#include "base/integers.h"
#include "data/survey.h"
#include "io/libsvm_faults.h"
#include "io/parse_number.h"
#include "io/tokens.h"

enum { SHORTEST_ENTRY = sizeof " 1:1" - 1 };

/* A local, so that it stays in registers. */
typedef struct {
  const char *at;
  uint64_t index; /* the last on this line */
  int64_t entries;
  int32_t *column;
  double *value;
  bool all_ones; /* so far in this piece; `value` is left untouched until that ends */
} cursor;

static inline bool ends_row(char byte) { return byte == '\n' || byte == '#'; }
static inline bool ends_word(char byte) { return is_blank(byte) || ends_row(byte); }
static inline bool may_follow(uint64_t index, uint64_t previous) { return index > previous && index <= MOST_COLUMNS; }

static inline void add_column(cursor *parser, uint64_t index) {
  parser->column[parser->entries++] = (int32_t)(index - 1);
  parser->index = index;
}

/* Takes entries as long as they read "INDEX:1 ", as nearly all do in data of binary features. */
static inline void take_ones(cursor *parser) {
  while (is_digit(*parser->at)) {
    uint64_t index = 0;
    const char *rest = parser->at + read_digit_word(parser->at, &index);
    if (memcmp(rest, ":1 ", 3) != 0 || !may_follow(index, parser->index)) return;
    add_column(parser, index);
    parser->at = rest + 3;
  }
}

static inline bool take_entry(cursor *parser) {
  const char *at = parser->at;
  if (*at == '+') at++;
  if (!is_digit(*at)) return false;
  uint64_t index = 0;
  at += read_digit_word(at, &index);
  if (*at != ':') at = append_digits(at, &index);
  if (*at != ':' || !may_follow(index, parser->index)) return false;

  double value = 0;
  at = parse_number(skip_blanks(at + 1), &value);
  if (!at || !ends_word(*at)) return false;
  if (parser->all_ones && value != 1) {
    for (int64_t i = 0; i < parser->entries; i++) parser->value[i] = 1;
    parser->all_ones = false;
  }
  if (!parser->all_ones) parser->value[parser->entries] = value;
  add_column(parser, index);
  parser->at = at + (*at == ' ');
  return true;
}

/* On failure, the cursor stands at the bad entry. */
static inline bool take_entries(cursor *parser) {
  for (;;) {
    if (parser->all_ones) take_ones(parser);
    parser->at = skip_blanks(parser->at);
    if (ends_row(*parser->at)) return true;
    if (!take_entry(parser)) return false;
  }
}

/* SVMlight's ranking data name a query after the label. It is not a feature. */
static const char *skip_query(const char *text) {
  if (memcmp(text, "qid:", 4) != 0) return text;
  const char *digits = text + 4 + (text[4] == '-'), *end = digits;
  while (is_digit(*end)) end++;
  return end > digits && ends_word(*end) ? skip_blanks(end) : text;
}

static inline bool take_row(cursor *parser, const text_piece *piece, double *label, piece_outcome *outcome) {
  const char *end = parse_number(parser->at, label);
  if (!end || !ends_word(*end)) return refuse_label(piece, parser->at, outcome);
  parser->at = skip_query(skip_blanks(end));
  parser->index = 0;
  return take_entries(parser) || refuse_entry(piece, parser->at, (int64_t)parser->index, outcome);
}

/* Moves past any comment and the line end. A stray carriage return may be meant to end the comment, and hide rows. */
static inline bool finish_line(cursor *parser, piece_outcome *outcome) {
  for (; *parser->at != '\n'; parser->at++)
    if (*parser->at == '\r' && !is_separator(parser->at[1]))
      return refuse_line(outcome, "a carriage return stands inside a comment: the file mixes kinds of line end");
  parser->at++;
  return true;
}

static inline bool keep_row(const cursor *parser, double label, libsvm_rows *rows, piece_outcome *outcome) {
  const int64_t end = parser->entries;
  if (!buffer_append(&rows->labels, &label, sizeof label) || !buffer_append(&rows->starts, &end, sizeof end))
    return run_out_of_memory(outcome);
  rows->block.rows++;
  rows->columns = greatest(rows->columns, (int64_t)parser->index);
  return true;
}

static inline bool take_line(cursor *parser, const text_piece *piece, bool with_survey, libsvm_rows *rows,
                             piece_outcome *outcome) {
  outcome->lines++;
  parser->at = skip_blanks(parser->at);
  if (ends_row(*parser->at)) return finish_line(parser, outcome);
  double label = 0;
  int64_t first = parser->entries;
  if (!take_row(parser, piece, &label, outcome) || !finish_line(parser, outcome)) return false;
  const double *values = parser->all_ones ? NULL : parser->value + first;
  if (with_survey) survey_row(&rows->survey, outcome->lines, label, parser->entries - first, values);
  return keep_row(parser, label, rows, outcome);
}

/* Room for the most entries that the piece could hold spares a check on each; untouched pages cost nothing. */
static bool start_afresh(const text_piece *piece, libsvm_rows *rows) {
  const int64_t most_entries = (piece->end - piece->begin) / SHORTEST_ENTRY, zero = 0;
  rows->block = (row_block){0};
  rows->columns = rows->starts.length = rows->labels.length = 0;
  rows->survey = EMPTY_SURVEY;
  return buffer_append(&rows->starts, &zero, sizeof zero) &&
         buffer_reserve(&rows->column_numbers, most_entries * (int64_t)sizeof(int32_t)) &&
         buffer_reserve(&rows->values, most_entries * (int64_t)sizeof(double));
}

void libsvm_parse(const text_piece *piece, bool with_survey, libsvm_rows *rows, piece_outcome *outcome) {
  if (!start_afresh(piece, rows)) {
    run_out_of_memory(outcome);
    return;
  }
  cursor parser = {.at = piece->begin,
                   .column = (int32_t *)rows->column_numbers.bytes,
                   .value = (double *)rows->values.bytes,
                   .all_ones = true};
  while (parser.at < piece->end)
    if (!take_line(&parser, piece, with_survey, rows, outcome)) break;
  rows->block.start = (const int64_t *)rows->starts.bytes;
  rows->block.label = (const double *)rows->labels.bytes;
  rows->block.column = parser.column;
  rows->block.value = parser.all_ones ? NULL : parser.value;
}

void libsvm_rows_release(libsvm_rows *rows) {
  buffer_release(&rows->starts);
  buffer_release(&rows->labels);
  buffer_release(&rows->column_numbers);
  buffer_release(&rows->values);
}

treadle_status libsvm_refuse_no_rows(const input_file *input) {
  return FAIL(input->context, TREADLE_ERROR_INPUT, "%s: the file is empty but for blank lines and comments",
              input->name);
}
