/* What a parser of labelled rows makes of one piece of text. */
#ifndef TREADLE_IO_PARSED_ROWS_H
#define TREADLE_IO_PARSED_ROWS_H

#include "data/dataset.h"
#include "io/text_scan.h"

/* The first line whose row has a qid, and the first whose row has none; 0 where there is no such line. */
typedef struct {
  int64_t first_with, first_without;
} qid_lines;

/* The rows of one piece, from whose start its lines count. It starts as zeros, and keeps its memory from one piece to
 * the next. */
typedef struct {
  OWN_CACHE_LINE row_block block; /* may have no rows; it has groups only if every row has one */
  int64_t columns;                /* the largest index */
  number_survey survey;           /* if asked for */
  qid_lines qids;
  int64_t index_zero_line; /* the first of LIBSVM text to hold that index; 0 for none */
  int64_t dropped;         /* rows left out for an empty cell */
  buffer drops;            /* of int64_t: for each of those, how many of the piece's rows were kept before it */
  buffer jumps;            /* of line_jump, for each row after a blank line or a comment */
  buffer starts, labels, groups, column_numbers, values;
} parsed_rows;

/* Empties it for the next piece. False when memory runs out. */
bool parsed_rows_restart(parsed_rows *rows, int64_t most_entries);
void parsed_rows_release(parsed_rows *rows);

/* Adds a piece's stored block, of at least one row, to a data set. Call it from a commit. */
treadle_status append_stored_rows(const input_file *input, const row_block *block, const buffer *jumps,
                                  const number_survey *survey, treadle_dataset *dataset);

#endif
