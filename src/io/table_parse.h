/* Lines of a table to numbers. Any thread may call these. */
#ifndef TREADLE_IO_TABLE_PARSE_H
#define TREADLE_IO_TABLE_PARSE_H

#include "io/text_scan.h"
#include "io/tokens.h"

/* What the first line with cells decides for the whole file. */
typedef struct {
  char separator;
  int64_t columns; /* up to its last cell that is not empty */
  bool has_header;
  int64_t first_line;
  bool takes_unusual_numbers; /* the reader's choice */
} table_layout;

table_layout table_layout_of(const char *line, int64_t line_number);

/* Whether the line's two cells could also be one number with a decimal comma. */
bool is_like_decimal_comma(const table_layout *layout, const char *line);

/* What a column has been seen to hold. Only the whole table can tell whether a comma is a decimal one. */
enum {
  HAS_BAD_CELL = 1 << 0,
  HAS_POINT = 1 << 1,
  HAS_COMMA = 1 << 2,
  HAS_DECIMAL_COMMA = 1 << 3 /* which cannot be a thousands separator */
};

/* A cell that is not a finite number, or is one only if its comma is a decimal comma. */
typedef struct {
  int64_t line;
  int column;
  const char *fault; /* NULL for the second kind */
  quotation text;
} bad_cell;

/* Starts as zeros. Its lines count from 1 at the start of the piece. */
typedef struct {
  OWN_CACHE_LINE buffer numbers; /* doubles, row after row */
  buffer lines;                  /* an int64_t a row */
  buffer bad_cells;              /* each column's first of either kind */
  buffer seen;                   /* a byte of those flags for each column */
} table_piece;

/* Replaces what `rows` held. */
void table_parse(const table_layout *layout, const text_piece *text, table_piece *rows, piece_outcome *outcome);
void table_piece_release(table_piece *rows);

#endif
