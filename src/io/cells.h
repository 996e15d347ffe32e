/* The cells of one line of a table. Every line ends with '\n'. */
#ifndef TREADLE_IO_CELLS_H
#define TREADLE_IO_CELLS_H

#include "io/tokens.h"

enum { ANY_BLANKS = ' ' }; /* as a separator, stands for a run of spaces and tabs */

/* Start with the first two members set. */
typedef struct {
  const char *next; /* NULL after the last cell */
  char separator;
  const char *fault; /* why the line ended early, if it did */
} cell_cursor;

/* False at the end of the line, or at a comment. The cell comes without the blanks and quotes around it; a quote inside
 * quotes is still doubled. */
bool cell_take(cell_cursor *cursor, token *cell);

/* True unless the line is a comment, or has nothing but blanks and separators. */
bool line_has_cells(const char *line);

/* The first of tab, semicolon and comma that the line has outside quotes, or else ANY_BLANKS. */
char line_separator(const char *line);

#endif
