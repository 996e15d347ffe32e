#include "io/cell_values.h"

#include "base/text.h"

#include "base/charconv.h"
#include "io/parse_number.h"

/* `word` is in lower case. */
static bool equals_in_any_case(token cell, const char *word) {
  const char *at = cell.begin;
  for (; at < cell.end && *word; at++, word++)
    if (lower_case(*at) != *word) return false;
  return at == cell.end && !*word;
}

/* Only in the spellings that programs write: Na is sodium, and Nan a name. */
bool is_missing(token cell) {
  static const char *const WORDS[] = {"NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "?", "#N/A", "<NA>"};
  if (token_is_empty(cell)) return true;
  if ((*cell.begin | ' ') != 'n' && *cell.begin != '?' && *cell.begin != '#' && *cell.begin != '<') return false;
  for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++)
    if (token_equals(cell, WORDS[i])) return true;
  return false;
}

bool is_missing_number(token cell) {
  return is_missing(cell) || equals_in_any_case(cell, "none") || equals_in_any_case(cell, "nan") ||
         equals_in_any_case(cell, "-nan") || equals_in_any_case(cell, "na") || equals_in_any_case(cell, "null");
}

bool is_any_number(token cell) {
  double value = 0;
  return !token_is_empty(cell) && parse_any_number(cell.begin, &value) == cell.end;
}

bool parse_truth(token cell, double *value) {
  const bool is_true = equals_in_any_case(cell, "true");
  *value = is_true;
  return is_true || equals_in_any_case(cell, "false");
}

bool parse_with_decimal_comma(token cell, double *value) {
  enum { MOST_BYTES = 64 }; /* far more digits than a double has */
  const int64_t length = cell.end - cell.begin;
  if (length == 0 || length > MOST_BYTES) return false;
  char room[TEXT_MARGIN + MOST_BYTES + TEXT_MARGIN] = "", *copy = room + TEXT_MARGIN;
  for (int64_t i = 0; i < length; i++) {
    if (cell.begin[i] == '.') return false;
    copy[i] = (char)(cell.begin[i] == ',' ? '.' : cell.begin[i]);
  }
  return copy[length - 1] != '.' && parse_number_before(copy, copy + length, value);
}

bool is_like_thousands(token cell, char mark) {
  const char *first = cell.begin + (*cell.begin == '-' || *cell.begin == '+'), *found = token_find(cell, mark);
  if (!found || cell.end - found != 4 || found == first || found - first > 3 || *first == '0') return false;
  for (const char *at = first; at < cell.end; at++)
    if (at != found && !is_digit(*at)) return false;
  return true;
}

cell_kind kind_of_cell(token cell) {
  static const char UNICODE_MINUS[] = "\xE2\x88\x92";
  double value = 0;
  if (is_missing_number(cell)) return CELL_MISSING;
  if (is_any_number(cell) || parse_with_decimal_comma(cell, &value)) return CELL_NUMBER;
  if (parse_truth(cell, &value)) return CELL_TRUTH;
  const bool starts_as_number =
      strchr("0123456789+-.#", *cell.begin) || strncmp(cell.begin, UNICODE_MINUS, strlen(UNICODE_MINUS)) == 0;
  return starts_as_number ? CELL_OTHER : CELL_NAME;
}
