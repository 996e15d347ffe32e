#include "io/mtx_parse.h"

#include "io/number_type.h"
#include "io/parse_number.h"
#include "io/tokens.h"

#include <inttypes.h>

#define RARE __attribute__((cold, noinline))

typedef struct {
  mtx_header header;
  treadle_number_type type;
  const char *at; /* never at a blank */
  mtx_entries *entries;
  piece_outcome *outcome;
} cursor;

static void sight(const cursor *parser, mtx_sighting what) {
  if (!parser->entries->first_line[what]) parser->entries->first_line[what] = parser->outcome->lines;
}

static RARE bool refuse_index(const char *at, const char *noun, int64_t count, piece_outcome *outcome) {
  if (mtx_ends_line(*at)) return refuse_line(outcome, "the entry lacks its %s", noun);
  token word = token_at(at);
  const char *digits = at + (*at == '+' || *at == '-'), *end = digits + strspn(digits, "0123456789");
  if (end == digits || end != word.end)
    return refuse_line(outcome, "the %s %s is not a whole number", noun, quote(word).text);
  return refuse_line(outcome, "the %s %s is out of range: the %" PRId64 " %ss count from 1", noun, quote(word).text,
                     count, noun);
}

static inline bool take_index(cursor *parser, const char *noun, int64_t count, int32_t *index) {
  uint64_t number = 0;
  const char *end = append_digits(parser->at + (*parser->at == '+'), &number);
  if (!is_separator(*end) || number - 1 >= (uint64_t)count)
    return refuse_index(parser->at, noun, count, parser->outcome);
  *index = (int32_t)(number - 1);
  parser->at = skip_blanks(end);
  return true;
}

static RARE bool refuse_value(token word, const char *fault, piece_outcome *outcome) {
  return refuse_line(outcome, "the value %s %s", quote(word).text, fault);
}

static inline bool take_value(cursor *parser, double *value) {
  if (mtx_ends_line(*parser->at)) return refuse_line(parser->outcome, "the entry lacks its value");
  token word = {parser->at, find_word_end(parser->at)};
  if (!is_separator(*word.end)) word = token_at(word.begin);
  if (!parse_number_before(word.begin, word.end, value) && !parse_unusual_number(word.begin, word.end, value))
    return refuse_value(word, number_fault(word), parser->outcome);
  parser->at = skip_blanks(word.end);

  if (parser->header.field == MTX_PATTERN) { /* some collections leave a graph's weights in its pattern */
    if (*value != 1) sight(parser, VALUE_IN_PATTERN);
    *value = 1;
  }
  if (parser->header.field == MTX_INTEGER && !is_whole_number(*value))
    return refuse_value(word, "is not an integer, as the banner says it is", parser->outcome);
  if (parser->type == TREADLE_FLOAT) {
    if (overflows_float(*value)) return refuse_value(word, OVERFLOWS_FLOAT, parser->outcome);
    if (vanishes_in_float(*value)) sight(parser, VALUE_VANISHES);
  }
  return true;
}

static inline bool keep_entry(const cursor *parser, int32_t row, int32_t column, double value) {
  mtx_entries *kept = parser->entries;
  bool fits = parser->header.is_array || (buffer_append(&kept->row_of, &row, sizeof row) &&
                                          buffer_append(&kept->column_of, &column, sizeof column));
  if (fits && mtx_has_values(&parser->header))
    fits = parser->type == TREADLE_FLOAT ? buffer_append(&kept->values, &(float){(float)value}, sizeof(float))
                                         : buffer_append(&kept->values, &value, sizeof value);
  return fits || run_out_of_memory(parser->outcome);
}

static inline bool keep_mirror_image(const cursor *parser, int32_t row, int32_t column, double value) {
  bool is_skew = parser->header.symmetry == MTX_SKEW;
  if (row == column)
    return !is_skew || value == 0 ||
           refuse_line(parser->outcome, "the diagonal of a skew-symmetric matrix must be 0, not %g", value);
  sight(parser, row > column ? BELOW_DIAGONAL : ABOVE_DIAGONAL);
  return keep_entry(parser, column, row, is_skew ? -value : value); // NOLINT(readability-suspicious-call-argument)
}

static inline bool take_entry(cursor *parser) {
  const mtx_header *header = &parser->header;
  int32_t row = 0, column = 0;
  double value = 1;
  if (!header->is_array &&
      !(take_index(parser, "row", header->rows, &row) && take_index(parser, "column", header->columns, &column)))
    return false;
  if ((header->field != MTX_PATTERN || !mtx_ends_line(*parser->at)) && !take_value(parser, &value)) return false;
  if (!mtx_ends_line(*parser->at))
    return refuse_line(parser->outcome, "%s follows the value: a line holds one entry, with one real value",
                       quote(token_at(parser->at)).text);
  parser->entries->listed++;
  if (!keep_entry(parser, row, column, value)) return false;
  return header->is_array || header->symmetry == MTX_GENERAL || keep_mirror_image(parser, row, column, value);
}

void mtx_parse(const mtx_header *header, treadle_number_type type, const text_piece *text, mtx_entries *entries,
               piece_outcome *outcome) {
  entries->row_of.length = entries->column_of.length = entries->values.length = entries->listed = 0;
  memset(entries->first_line, 0, sizeof entries->first_line);
  for (cursor parser = {*header, type, text->begin, entries, outcome}; parser.at < text->end; parser.at++) {
    outcome->lines++;
    parser.at = skip_blanks(parser.at);
    if (!mtx_ends_line(*parser.at) && !take_entry(&parser)) return;
    if (*parser.at != '\n') parser.at = rawmemchr(parser.at, '\n');
  }
}

void mtx_entries_release(mtx_entries *entries) {
  buffer_release(&entries->row_of);
  buffer_release(&entries->column_of);
  buffer_release(&entries->values);
}
