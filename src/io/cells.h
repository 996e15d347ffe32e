/* The cells of one line of a table. Every line ends with '\n'. */
#ifndef TREADLE_IO_CELLS_H
#define TREADLE_IO_CELLS_H

#include "io/tokens.h"

#include <stdint.h>

enum { ANY_BLANKS = ' ' }; /* as a separator, stands for a run of spaces and tabs */

/* Start with `next` and `separator` set, and `limit` for a record. A record is a row as spreadsheets write it: quotes
 * may hold line ends, and a # after its start is text. */
typedef struct {
  const char *next; /* NULL after the last cell */
  char separator;
  const char *limit; /* the end of the text */
  const char *stop;  /* where the last cell's line or comment was found to end it */
  const char *fault; /* why the line ended early, if it did */
} cell_cursor;

/* False at the end of the line, or at a comment. The cell comes without the blanks and quotes around it; a quote inside
 * quotes is still doubled. */
bool cell_take(cell_cursor *cursor, token *cell);

/* Whether a line that starts a record is a comment. A cell such as #ff0000 before a separator is not. */
bool is_comment_line(const char *line, char separator);

/* Whether whole lines end inside a quoted cell. They start inside one, or else with a record. */
bool ends_in_quotes(const char *text, const char *limit, char separator, bool starts_in_quotes);

/* Copies a cell, with single quotes for doubled ones and LF for CRLF. Returns the length. */
int64_t cell_copy(token cell, char *text);

/* True unless the line is a comment, or has nothing but blanks and separators. */
bool line_has_cells(const char *line);

/* The first of tab, semicolon and comma that the line has outside quotes, or else ANY_BLANKS. */
char line_separator(const char *line);

#endif
