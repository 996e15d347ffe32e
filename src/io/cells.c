#include "io/cells.h"

#include <string.h>

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

/* A spreadsheet's failed cell is a missing number, and must not pass for a comment. */
static bool starts_comment(const char *text) {
  static const char *const FAILED_CELLS[] = {"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  if (*text != '#') return false;
  for (size_t i = 0; i < sizeof FAILED_CELLS / sizeof *FAILED_CELLS; i++)
    if (starts_with(text, FAILED_CELLS[i])) return false;
  return true;
}

/* Looks one byte back, which the margin of a piece allows. */
static bool ends_line(const char *text) {
  return *text == '\n' || (*text == '#' && is_blank(text[-1]) && starts_comment(text));
}

static bool separates(char byte, char separator) {
  return separator == ANY_BLANKS ? is_blank(byte) : byte == separator;
}

static const char *skip_padding(const char *text, char separator) {
  while (is_blank(*text) && (*text != separator || separator == ANY_BLANKS)) text++;
  return text;
}

static const char *unquoted_end(const char *text, char separator) {
  for (;; text++) {
    while (*text > ',' && *text != ';') text++; /* nearly all of a number or a word, in two comparisons a byte */
    if (separates(*text, separator) || ends_line(text)) return text;
  }
}

/* The quote that closes the one at `text`, or else the end of the line. */
static const char *closing_quote(const char *text) {
  for (text++; *text != '\n'; text++)
    if (*text == '"' && *++text != '"') return text - 1;
  return text;
}

static bool stop_at_fault(cell_cursor *cursor, const char *fault) {
  cursor->next = NULL;
  cursor->fault = fault;
  return false;
}

bool cell_take(cell_cursor *cursor, token *cell) {
  if (!cursor->next) return false;
  const char separator = cursor->separator, *at = skip_padding(cursor->next, separator);
  if (*at == '"') {
    *cell = (token){at + 1, closing_quote(at)};
    if (*cell->end != '"') return stop_at_fault(cursor, "the quote is not closed on its line");
    at = cell->end + 1;
  } else {
    *cell = (token){at, unquoted_end(at, separator)};
    at = cell->end;
  }
  while (cell->begin < cell->end && is_blank(cell->begin[0])) cell->begin++;
  while (cell->begin < cell->end && is_blank(cell->end[-1])) cell->end--;

  const char *after = skip_padding(at, separator);
  if (ends_line(after))
    cursor->next = NULL;
  else if (separator == ANY_BLANKS ? after > at : *after == separator)
    cursor->next = after + (separator != ANY_BLANKS);
  else
    return stop_at_fault(cursor, "there is text after the closing quote");
  return true;
}

bool line_has_cells(const char *line) {
  if (starts_comment(skip_blanks(line))) return false;
  if (*line == 's' && starts_with(line, "sep=")) return false; /* a hint to Excel */
  while (is_blank(*line) || *line == ',' || *line == ';') line++;
  return *line != '\n';
}

static bool is_outside_quotes(const char *line, char byte) {
  bool quoted = false;
  for (const char *at = skip_blanks(line); *at != '\n' && (quoted || !ends_line(at)); at++) {
    quoted ^= *at == '"';
    if (!quoted && *at == byte && (byte != '\t' || !ends_line(skip_blanks(at)))) return true;
  }
  return false;
}

char line_separator(const char *line) {
  for (const char *each = "\t;,"; *each; each++)
    if (is_outside_quotes(line, *each)) return *each;
  return ANY_BLANKS;
}
