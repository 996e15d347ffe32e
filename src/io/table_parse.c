#include "io/table_parse.h"

#include "io/cell_values.h"
#include "io/cells.h"
#include "io/parse_number.h"

#include <inttypes.h>
#include <math.h>

/* Of what a spreadsheet may put before a number, as in (3.5) or $5. The last four are those of Windows-1252. */
static size_t ornament_length(token cell) {
  static const char *const ORNAMENTS[] = {"(",      "'",      "<",      ">",    "~",    "=",    " ",   "$",
                                          "\u00A3", "\u00A5", "\u20AC", "\x80", "\x96", "\xA0", "\xA3"};
  for (size_t i = 0; i < sizeof ORNAMENTS / sizeof *ORNAMENTS; i++) {
    size_t length = strlen(ORNAMENTS[i]);
    if (cell.begin + length <= cell.end && memcmp(cell.begin, ORNAMENTS[i], length) == 0) return length;
  }
  const lookalike *odd = lookalike_at(cell.begin, cell.end);
  return odd ? strlen(odd->first) : 0;
}

/* With one column, nothing else keeps a first number from being lost as a header. */
static bool is_name(token cell) {
  if (kind_of_cell(cell) != CELL_NAME) return false;
  size_t length = 0;
  while ((length = ornament_length(cell)) > 0) cell.begin += length;
  return kind_of_cell(cell) == CELL_NAME;
}

table_layout table_layout_of(const char *line, int64_t line_number) {
  table_layout layout = {.separator = line_separator(line), .columns = 1, .first_line = line_number};
  cell_cursor cursor = {.next = line, .separator = layout.separator};
  bool has_number = false, has_name = false;
  token cell;
  for (int64_t count = 1; cell_take(&cursor, &cell); count++) {
    if (!token_is_empty(cell)) layout.columns = count;
    has_number |= is_any_number(cell);
    has_name |= is_name(cell);
  }
  layout.has_header = has_name && !has_number && !cursor.fault;
  return layout;
}

bool is_like_decimal_comma(const table_layout *layout, const char *line) {
  token word = token_at(line);
  const char *comma = token_find(word, ',');
  return layout->separator == ',' && layout->columns == 2 && comma && is_digit(comma[-1]) && is_digit(comma[1]) &&
         !token_find(word, '.');
}

/* The flags of a number whose comma is taken for its point; 0 if the cell is no such number. */
static int parse_with_comma(token cell, double *number) {
  if (!token_find(cell, ',') || !parse_with_decimal_comma(cell, number)) return 0;
  return is_like_thousands(cell, ',') ? HAS_COMMA : HAS_COMMA | HAS_DECIMAL_COMMA;
}

static bool parse_plainly(const table_layout *layout, token cell, double *number) {
  return (!token_is_empty(cell) && parse_number_before(cell.begin, cell.end, number)) ||
         (layout->takes_unusual_numbers && parse_unusual_number(cell.begin, cell.end, number));
}

/* False when memory runs out. After one bad cell a column is of no use, and words are slow to rule out as numbers. */
static bool parse_cell(const table_layout *layout, table_piece *rows, int64_t line, int column, token cell,
                       double *number) {
  unsigned char *seen = (unsigned char *)rows->seen.bytes + column;
  const int before = *seen;
  *number = NAN;
  if (before & HAS_BAD_CELL) return true;
  if (parse_plainly(layout, cell, number)) {
    if (!(before & HAS_POINT) && token_find(cell, '.')) *seen |= HAS_POINT;
    return true;
  }
  const int comma = layout->separator == ANY_BLANKS ? 0 : parse_with_comma(cell, number);
  *seen |= comma ? comma : HAS_BAD_CELL;
  if (comma && (before & HAS_COMMA)) return true;
  const char *fault = token_is_empty(cell) ? "is empty" : number_fault(cell);
  bad_cell bad = {line, column, comma ? NULL : fault ? fault : "is not a number", quote(cell)};
  return buffer_append(&rows->bad_cells, &bad, sizeof bad);
}

static bool refuse_length(const table_layout *layout, int64_t cells, piece_outcome *outcome) {
  return refuse_line(outcome, "it has %" PRId64 " cell%s, but line %" PRId64 " has %" PRId64 "%s", cells,
                     cells == 1 ? "" : "s", layout->first_line, layout->columns,
                     layout->has_header ? " (if that is a title, start it with #)" : "");
}

static bool parse_row(const table_layout *layout, const char *line, table_piece *rows, piece_outcome *outcome) {
  int64_t row_bytes = layout->columns * (int64_t)sizeof(double), taken = 0, cells = 0;
  if (!buffer_reserve(&rows->numbers, row_bytes)) return run_out_of_memory(outcome);
  double *row = (double *)buffer_end(&rows->numbers);
  cell_cursor cursor = {.next = line, .separator = layout->separator};
  for (token cell; cell_take(&cursor, &cell); taken++) {
    bool is_extra = taken >= layout->columns;
    if (!is_extra || !token_is_empty(cell)) cells = taken + 1;
    if (!is_extra && !parse_cell(layout, rows, outcome->lines, (int)taken, cell, &row[taken]))
      return run_out_of_memory(outcome);
  }
  if (cursor.fault) return refuse_line(outcome, "column %" PRId64 ": %s", taken + 1, cursor.fault);
  if (cells != layout->columns) return refuse_length(layout, cells, outcome);
  if (!buffer_append(&rows->lines, &outcome->lines, sizeof outcome->lines)) return run_out_of_memory(outcome);
  rows->numbers.length += row_bytes;
  return true;
}

void table_parse(const table_layout *layout, const text_piece *text, table_piece *rows, piece_outcome *outcome) {
  rows->numbers.length = rows->lines.length = rows->bad_cells.length = 0;
  outcome->out_of_memory = !buffer_reserve(&rows->seen, layout->columns);
  if (outcome->out_of_memory) return;
  memset(rows->seen.bytes, 0, (size_t)layout->columns);
  for (const char *line = text->begin; line < text->end; line = (const char *)rawmemchr(line, '\n') + 1) {
    outcome->lines++;
    if (line_has_cells(line) && !parse_row(layout, line, rows, outcome)) return;
  }
}

void table_piece_release(table_piece *rows) {
  buffer_release(&rows->numbers);
  buffer_release(&rows->lines);
  buffer_release(&rows->bad_cells);
  buffer_release(&rows->seen);
}
