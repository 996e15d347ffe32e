/*   %%MatrixMarket matrix coordinate real general
 *   % comments
 *   ROWS COLUMNS ENTRIES */
#include "io/mtx_header.h"

#include "base/memory.h"
#include "base/text.h"
#include "io/digits.h"
#include "io/file_error.h"
#include "io/tokens.h"

#define REFUSE(input, ...) FAIL_AT_LINE((input)->context, (input)->name, (input)->lines, __VA_ARGS__)

static const char BANNER[] = "MatrixMarket";

/* Even an empty row or column takes a number of x or y, the host's copy of that, and offsets. */
enum { BYTES_A_ROW_OR_COLUMN = 32 };

enum { COMPLEX = -1, MOST_SPELLINGS = 6 };

/* One word of the banner. */
typedef struct {
  const char *noun, *choices;
  struct {
    const char *word;
    int meaning;
  } spellings[MOST_SPELLINGS];
} banner_word;

static const banner_word OBJECT = {"object", "matrix", {{"matrix", 0}}};
static const banner_word FORMAT = {"format", "coordinate or array", {{"coordinate", false}, {"array", true}}};
static const banner_word FIELD = {"field",
                                  "real, integer or pattern",
                                  {{"real", MTX_REAL},
                                   {"double", MTX_REAL},
                                   {"integer", MTX_INTEGER},
                                   {"unsigned-integer", MTX_INTEGER}, /* SciPy writes it */
                                   {"pattern", MTX_PATTERN},
                                   {"complex", COMPLEX}}};
static const banner_word SYMMETRY = {
    "symmetry",
    "general, symmetric or skew-symmetric",
    {{"general", MTX_GENERAL}, {"symmetric", MTX_SYMMETRIC}, {"skew-symmetric", MTX_SKEW}, {"hermitian", COMPLEX}}};

static bool spells(token word, const char *text) {
  return (size_t)(word.end - word.begin) == strlen(text) && same_letters_within(word.begin, text, strlen(text));
}

/* The end of "%%MatrixMarket", or NULL. One public collection of graphs writes a single percent sign. */
static const char *skip_banner(const char *text, const char *end) {
  const char *at = text;
  while (at < end && (*at == '%' || is_separator(*at))) at++;
  if (at == text || (size_t)(end - at) < strlen(BANNER)) return NULL;
  return same_letters_within(at, BANNER, strlen(BANNER)) ? at + strlen(BANNER) : NULL;
}

bool mtx_is_next(const input_file *input) {
  return skip_banner(input->pending.bytes + input->pending_from, buffer_end(&input->pending)) != NULL;
}

static treadle_status take_word(const input_file *input, const banner_word *wanted, const char **at, int *meaning) {
  token word = token_at(*at);
  *at = word.end;
  if (token_is_empty(word)) return REFUSE(input, "the banner lacks the %s: %s", wanted->noun, wanted->choices);
  for (int i = 0; i < MOST_SPELLINGS && wanted->spellings[i].word; i++) {
    if (!spells(word, wanted->spellings[i].word)) continue;
    *meaning = wanted->spellings[i].meaning;
    if (*meaning != COMPLEX) return TREADLE_OK;
    return REFUSE(input, "the %s is %s, but complex matrices are not supported", wanted->noun, quote(word).text);
  }
  return REFUSE(input, "the %s must be %s, not %s", wanted->noun, wanted->choices, quote(word).text);
}

static treadle_status parse_banner(const input_file *input, const text_piece *line, mtx_header *header) {
  const char *at = skip_banner(line->begin, line->end);
  if (!at)
    return REFUSE(input, "%s", "no MatrixMarket banner, such as '%%MatrixMarket matrix coordinate real general'");
  int object = 0, is_array = 0, field = 0, symmetry = 0;
  TRY(take_word(input, &OBJECT, &at, &object));
  TRY(take_word(input, &FORMAT, &at, &is_array));
  TRY(take_word(input, &FIELD, &at, &field));
  TRY(take_word(input, &SYMMETRY, &at, &symmetry));
  if (!mtx_ends_line(*skip_blanks(at))) return REFUSE(input, "%s follows the banner", quote(token_at(at)).text);
  if (is_array && field == MTX_PATTERN) return REFUSE(input, "%s", "a pattern needs the format coordinate, not array");
  *header = (mtx_header){.is_array = is_array, .field = field, .symmetry = symmetry};
  return TREADLE_OK;
}

static treadle_status take_size(const input_file *input, const char *noun, int64_t most, const char **at,
                                int64_t *size) {
  token word = token_at(*at);
  if (mtx_ends_line(*word.begin)) return REFUSE(input, "the line of sizes lacks the number of %s", noun);
  uint64_t number = 0;
  *at = append_digits(word.begin + (*word.begin == '+'), &number);
  if (is_digit(**at) || number > (uint64_t)most)
    return REFUSE(input, "%s %s are too many: the most is %" PRId64, quote(word).text, noun, most);
  if (*at != word.end || !is_digit((*at)[-1]))
    return REFUSE(input, "the number of %s must be a whole number from 0, not %s", noun, quote(word).text);
  *size = (int64_t)number;
  return TREADLE_OK;
}

/* A symmetric array lists its lower triangle, and a skew-symmetric one leaves out the diagonal too. */
static int64_t array_entries(const mtx_header *header) {
  if (header->symmetry == MTX_GENERAL) return header->rows * header->columns;
  return header->rows * (header->rows + (header->symmetry == MTX_SKEW ? -1 : 1)) / 2;
}

static treadle_status parse_sizes(const input_file *input, const char *at, mtx_header *header) {
  header->sizes_line = input->lines;
  TRY(take_size(input, "rows", INT32_MAX, &at, &header->rows));
  TRY(take_size(input, "columns", INT32_MAX, &at, &header->columns));
  if (header->is_array)
    header->entries = array_entries(header);
  else
    TRY(take_size(input, "entries", INT64_MAX, &at, &header->entries));
  if (!mtx_ends_line(*skip_blanks(at)))
    return REFUSE(input, "%s follows the sizes, which are ROWS COLUMNS%s", quote(token_at(at)).text,
                  header->is_array ? " for an array" : " ENTRIES");
  if (header->symmetry != MTX_GENERAL && header->rows != header->columns)
    return REFUSE(input, "a symmetric or skew-symmetric matrix must be square, not %" PRId64 " by %" PRId64,
                  header->rows, header->columns);
  return TREADLE_OK;
}

/* A few bytes of text can promise more rows than the machine could multiply. */
static treadle_status check_memory(const input_file *input, const mtx_header *header) {
  double needed = (double)(header->rows + header->columns) * BYTES_A_ROW_OR_COLUMN, available = memory_available();
  if (needed <= available) return TREADLE_OK;
  return FAIL(input->context, TREADLE_ERROR_MEMORY,
              "%s: line %" PRId64 ": a matrix of %" PRId64 " by %" PRId64 " needs %.1f GB of memory, and %.1f are free",
              input->name, input->lines, header->rows, header->columns, needed / 1e9, available / 1e9);
}

/* Takes the next line that is not blank, nor a comment if those are skipped. */
static treadle_status take_line(input_file *input, bool skips_comments, buffer *storage, text_piece *line) {
  for (;;) {
    int error = input_take(input, 1, storage, line);
    if (error) return input_fail(input, error);
    if (line->begin == line->end)
      return REFUSE(input, "the file ends before its %s", skips_comments ? "line of sizes" : "MatrixMarket banner");
    input->lines++;
    char first = *skip_blanks(line->begin);
    if (skips_comments ? !mtx_ends_line(first) : first != '\n') return TREADLE_OK;
  }
}

static treadle_status read_lines(input_file *input, buffer *storage, mtx_header *header) {
  text_piece line;
  TRY(take_line(input, false, storage, &line));
  TRY(parse_banner(input, &line, header));
  TRY(take_line(input, true, storage, &line));
  TRY(parse_sizes(input, line.begin, header));
  return check_memory(input, header);
}

treadle_status mtx_read_header(input_file *input, mtx_header *header) {
  buffer storage = {0};
  treadle_status status = read_lines(input, &storage, header);
  buffer_release(&storage);
  return status;
}
