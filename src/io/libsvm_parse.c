/* Two tight loops take the usual entries, and one general function takes the rest. All only notice that a word is bad;
 * libsvm_faults.c works out why. */
#include "io/libsvm_parse.h"

#include "base/error.h"
#include "base/integers.h"
#include "data/entry_order.h"
#include "data/survey.h"
#include "io/file_error.h"
#include "io/libsvm_faults.h"
#include "io/parse_number.h"
#include "io/tokens.h"

enum { SHORTEST_ENTRY = sizeof " 1:1" - 1 };

typedef struct {
  const char *at;
  uint64_t index; /* the last on this line */
  int64_t entries;
  int32_t *column;
  double *value;
  bool in_order; /* so far on this line, counting from 1 */
  bool all_ones; /* so far in this piece; `value` is left untouched until that ends */
} cursor;

/* What a line holds before its entries. */
typedef struct {
  double label;
  int64_t group;
  bool has_group;
} row_head;

static inline bool ends_row(char byte) { return byte == '\n' || byte == '#'; }
static inline bool ends_word(char byte) { return is_blank(byte) || ends_row(byte); }
static inline bool may_follow(uint64_t index, uint64_t previous) { return index > previous && index <= MOST_COLUMNS; }

static inline void add_column(cursor *parser, uint64_t index) {
  parser->column[parser->entries++] = (int32_t)index - 1;
  parser->index = index;
}

/* Hashed indices are longer than a word. Callers pass a constant for that, so that it costs the others no branch. */
static inline bool read_index(const char *at, unsigned width, bool is_long, uint64_t *index) {
  return is_long ? scan_digits(at + width, width, index) : read_digits(at, width, index);
}

/* Takes "INDEX:1 " for as long as the index has `width` digits. Data of binary features hold little else. */
static inline __attribute__((always_inline)) void take_ones(cursor *parser, unsigned width, bool is_long) {
  uint64_t index = 0;
  while ((load_word(parser->at + width) & 0xFFFFFF) == (':' | '1' << 8 | ' ' << 16) &&
         read_index(parser->at, width, is_long, &index) && may_follow(index, parser->index)) {
    add_column(parser, index);
    parser->at += width + 3;
  }
}

/* Likewise for "INDEX:VALUE". */
static inline __attribute__((always_inline)) void take_values(cursor *parser, unsigned width, bool is_long) {
  uint64_t index = 0;
  while (parser->at[width] == ':' && read_index(parser->at, width, is_long, &index) &&
         may_follow(index, parser->index)) {
    const char *number = parser->at + width + 1, *end = find_word_end(number);
    if (!is_separator(*end) || !parse_number_before(number, end, &parser->value[parser->entries])) return;
    add_column(parser, index);
    parser->at = end;
    if (*end == '\n') return;
    parser->at++;
  }
}

/* Indices rise, so their width seldom changes, and guessing that it has not is faster than measuring it.
 * Works on a copy, and apart from its caller, so that the loops have the registers to themselves. */
static __attribute__((noinline)) void take_usual_entries(cursor *shared) {
  cursor parser = *shared;
  for (const char *before = NULL; parser.at != before && is_digit(*parser.at);) {
    before = parser.at;
    if (parser.all_ones)
      take_ones(&parser, count_digits(parser.at), false);
    else
      take_values(&parser, count_digits(parser.at), false);
  }
  *shared = parser;
}

static __attribute__((noinline)) void take_long_entries(cursor *shared) {
  cursor parser = *shared;
  for (const char *before = NULL; parser.at != before && is_digit(parser.at[WORD_DIGITS]);) {
    before = parser.at;
    unsigned width = WORD_DIGITS + count_digits(parser.at + WORD_DIGITS);
    if (parser.all_ones)
      take_ones(&parser, width, true);
    else
      take_values(&parser, width, true);
  }
  *shared = parser;
}

/* Takes an entry of any form. */
static bool take_entry(cursor *parser) {
  uint64_t index = 0;
  const char *digits = parser->at + (*parser->at == '+'), *at = append_digits(digits, &index);
  if (at == digits || *at != ':' || index > MOST_COLUMNS) return false;

  double value = 0;
  at = parse_number(skip_blanks(at + 1), &value);
  if (!at || !ends_word(*at)) return false;
  if (parser->all_ones && value != 1) {
    for (int64_t i = 0; i < parser->entries; i++) parser->value[i] = 1;
    parser->all_ones = false;
  }
  if (!parser->all_ones) parser->value[parser->entries] = value;
  if (index <= parser->index) parser->in_order = false;
  add_column(parser, index);
  parser->at = skip_blanks(at);
  return true;
}

/* On failure, the cursor stands at the bad entry. */
static bool take_entries(cursor *parser) {
  for (;;) {
    take_usual_entries(parser);
    if (is_digit(*parser->at)) take_long_entries(parser);
    parser->at = skip_blanks(parser->at);
    if (ends_row(*parser->at)) return true;
    if (!take_entry(parser)) return false;
  }
}

/* SVMlight's ranking data name a query after the label. A bad one is left in place, to be refused as an entry. */
static bool take_group(cursor *parser, int64_t *group) {
  static const char KEY[] = "qid:";
  if (memcmp(parser->at, KEY, strlen(KEY)) != 0) return false;
  const char *sign = parser->at + strlen(KEY), *digits = sign + (*sign == '-' || *sign == '+'), *end = digits;
  const int direction = *sign == '-' ? -1 : 1;
  for (*group = 0; is_digit(*end); end++)
    if (__builtin_mul_overflow(*group, 10, group) || __builtin_add_overflow(*group, direction * (*end - '0'), group))
      return false;
  if (end == digits || !ends_word(*end)) return false;
  parser->at = skip_blanks(end);
  return true;
}

static bool take_row(cursor *parser, const text_piece *piece, row_head *head, piece_outcome *outcome) {
  const char *end = parse_number(parser->at, &head->label);
  if (!end || !ends_word(*end)) return refuse_label(piece, parser->at, outcome);
  parser->at = skip_blanks(end);
  head->has_group = take_group(parser, &head->group);
  parser->index = 0;
  parser->in_order = true;
  return take_entries(parser) || refuse_entry(piece, parser->at, outcome);
}

/* For the row whose entries start at `first`. Summing a repeated index, or keeping either value, would be a guess. */
static bool put_in_order(cursor *parser, int64_t first, parsed_rows *rows, piece_outcome *outcome) {
  int32_t *column = parser->column + first;
  const int64_t count = parser->entries - first;
  const int64_t repeat = entries_sort(count, column, parser->all_ones ? NULL : parser->value + first);
  if (repeat >= 0) return refuse_line(outcome, "index %d appears twice", column[repeat] + 1);
  if (column[0] < 0 && !rows->index_zero_line) rows->index_zero_line = outcome->lines;
  parser->index = (uint64_t)(column[count - 1] + INT64_C(1));
  return true;
}

/* Moves past any comment and the line end. A stray carriage return may be meant to end the comment, and hide rows. */
static bool finish_line(cursor *parser, piece_outcome *outcome) {
  for (; *parser->at != '\n'; parser->at++)
    if (*parser->at == '\r' && !is_separator(parser->at[1]))
      return refuse_line(outcome, "a carriage return stands inside a comment: the file mixes kinds of line end");
  parser->at++;
  return true;
}

static bool keep_row(const cursor *parser, const row_head *head, parsed_rows *rows, piece_outcome *outcome) {
  const int64_t end = parser->entries;
  if (!buffer_append(&rows->labels, &head->label, sizeof head->label) ||
      !buffer_append(&rows->starts, &end, sizeof end) ||
      (head->has_group && !buffer_append(&rows->groups, &head->group, sizeof head->group)))
    return run_out_of_memory(outcome);
  int64_t *first_line = head->has_group ? &rows->qids.first_with : &rows->qids.first_without;
  if (!*first_line) *first_line = outcome->lines;
  rows->block.rows++;
  rows->columns = greatest(rows->columns, (int64_t)parser->index);
  return true;
}

/* A run of lines without rows makes one jump. */
static bool skip_line(cursor *parser, parsed_rows *rows, piece_outcome *outcome) {
  const line_jump jump = {rows->block.rows, outcome->lines + 1};
  if (rows->jumps.length > 0 && ((const line_jump *)buffer_end(&rows->jumps))[-1].row == jump.row)
    rows->jumps.length -= (int64_t)sizeof jump;
  if (!buffer_append(&rows->jumps, &jump, sizeof jump)) return run_out_of_memory(outcome);
  return finish_line(parser, outcome);
}

static bool take_line(cursor *parser, const text_piece *piece, bool with_survey, parsed_rows *rows,
                      piece_outcome *outcome) {
  outcome->lines++;
  parser->at = skip_blanks(parser->at);
  if (ends_row(*parser->at)) return skip_line(parser, rows, outcome);
  row_head head = {0};
  int64_t first = parser->entries;
  if (!take_row(parser, piece, &head, outcome)) return false;
  if (!parser->in_order && !put_in_order(parser, first, rows, outcome)) return false;
  if (!finish_line(parser, outcome)) return false;
  const double *values = parser->all_ones ? NULL : parser->value + first;
  if (with_survey) survey_row(&rows->survey, outcome->lines, head.label, parser->entries - first, values);
  return keep_row(parser, &head, rows, outcome);
}

void libsvm_parse(const text_piece *piece, bool with_survey, parsed_rows *rows, piece_outcome *outcome) {
  /* Room for the most entries that the piece could hold spares a check on each; untouched pages cost nothing. */
  if (!parsed_rows_restart(rows, (piece->end - piece->begin) / SHORTEST_ENTRY)) {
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
  rows->block.group = rows->qids.first_with && !rows->qids.first_without ? (const int64_t *)rows->groups.bytes : NULL;
  rows->block.column = parser.column;
  rows->block.value = parser.all_ones ? NULL : parser.value;
}

treadle_status libsvm_check_qids(const input_file *input, const qid_lines *piece, qid_lines *file) {
  if (!file->first_with && piece->first_with) file->first_with = input->lines + piece->first_with;
  if (!file->first_without && piece->first_without) file->first_without = input->lines + piece->first_without;
  if (!file->first_with || !file->first_without) return TREADLE_OK;
  bool lacks = file->first_without > file->first_with;
  return FAIL_AT_LINE(input->context, input->name, greatest(file->first_with, file->first_without),
                      "this row has %s qid, but line %" PRId64 " has %s: give every row a qid, or none",
                      lacks ? "no" : "a", least(file->first_with, file->first_without), lacks ? "one" : "none");
}

treadle_status libsvm_refuse_no_rows(const input_file *input) {
  return FAIL(input->context, TREADLE_ERROR_INPUT, "%s: the file is empty but for blank lines and comments",
              input->name);
}
