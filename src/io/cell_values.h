/* What the text of a cell stands for. Cells must lie in a piece of text, with its margins. */
#ifndef TREADLE_IO_CELL_VALUES_H
#define TREADLE_IO_CELL_VALUES_H

#include "io/tokens.h"

typedef enum {
  CELL_MISSING,
  CELL_NUMBER, /* with either decimal mark, or an infinity */
  CELL_TRUTH,  /* TRUE or FALSE */
  CELL_NAME,
  CELL_OTHER /* starts as a number does: a date, or a misspelt number */
} cell_kind;

cell_kind kind_of_cell(token cell);

/* Empty, or a word such as NA. "None" may well be a category, and is missing only where a number is wanted. */
bool is_missing(token cell);
bool is_missing_number(token cell);

/* Whether strtod() would take all of it. NaN and infinity count. */
bool is_any_number(token cell);

bool parse_truth(token cell, double *value);

/* Whether the cell is a finite number that has no point, and may have a decimal comma. */
bool parse_with_decimal_comma(token cell, double *value);

/* Whether it could be a whole number with `mark` between its thousands, as 1,234 could and 0,234 could not. */
bool is_like_thousands(token cell, char mark);

#endif
