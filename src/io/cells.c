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

static bool ends_cells(const cell_cursor *cursor, const char *text) {
  return cursor->limit ? *text == '\n' : ends_line(text);
}

static const char *unquoted_end(const cell_cursor *cursor, const char *text) {
  for (;; text++) {
    while (*text > ',' && *text != ';') text++; /* nearly all of a number or a word, in two comparisons a byte */
    if (separates(*text, cursor->separator) || ends_cells(cursor, text)) return text;
  }
}

/* The quote that closes a cell which `text` is inside, or NULL. Without a limit it must be on this line. */
static const char *closing_quote(const char *text, const char *limit) {
  for (; limit ? text < limit : *text != '\n'; text++)
    if (*text == '"' && *++text != '"') return text - 1;
  return NULL;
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
    *cell = (token){at + 1, closing_quote(at + 1, cursor->limit)};
    if (!cell->end)
      return stop_at_fault(cursor, cursor->limit ? "the quote is not closed" : "the quote is not closed on its line");
    at = cell->end + 1;
  } else {
    *cell = (token){at, unquoted_end(cursor, at)};
    at = cell->end;
  }
  while (cell->begin < cell->end && is_blank(cell->begin[0])) cell->begin++;
  while (cell->begin < cell->end && is_blank(cell->end[-1])) cell->end--;

  const char *after = skip_padding(at, separator);
  cursor->stop = after;
  if (ends_cells(cursor, after))
    cursor->next = NULL;
  else if (separator == ANY_BLANKS ? after > at : *after == separator)
    cursor->next = after + (separator != ANY_BLANKS);
  else
    return stop_at_fault(cursor, "there is text after the closing quote");
  return true;
}

bool is_comment_line(const char *line, char separator) {
  line = skip_padding(line, separator);
  if (!starts_comment(line)) return false;
  if (line[1] == ' ' || separator == ANY_BLANKS) return true;
  while (*line != '\n' && *line != separator) line++;
  return *line == '\n';
}

/* Elsewhere a quote is a character like any other, as in 5" nails. */
static bool starts_cell(const char *line, const char *at, char separator) {
  while (at > line && is_blank(at[-1]) && !separates(at[-1], separator)) at--;
  return at == line || separates(at[-1], separator);
}

/* Hops from quote to quote, so text that has none costs one memchr(). */
bool ends_in_quotes(const char *text, const char *limit, char separator, bool starts_in_quotes) {
  const char *line = text;
  for (bool inside = starts_in_quotes, in_record = inside;;) {
    if (inside) {
      text = closing_quote(text, limit);
      if (!text) return true;
      text++;
    }
    const char *mark = text[0] == separator && text[1] == '"' ? text + 1 : memchr(text, '"', (size_t)(limit - text));
    if (!mark) return false;
    const char *line_end = mark - text > 1 || *text == '\n' ? memrchr(text, '\n', (size_t)(mark - text)) : NULL;
    if (line_end) line = line_end + 1;
    const bool is_comment = (line_end || !in_record) && is_comment_line(line, separator);
    inside = !is_comment && starts_cell(line, mark, separator);
    text = is_comment ? rawmemchr(mark, '\n') : mark + 1;
    in_record = true;
  }
}

int64_t cell_copy(token cell, char *text) {
  int64_t length = 0;
  for (const char *at = cell.begin; at < cell.end; at++) {
    at += at + 1 < cell.end && ((*at == '"' && at[1] == '"') || (*at == '\r' && at[1] == '\n'));
    text[length++] = *at;
  }
  return length;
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
