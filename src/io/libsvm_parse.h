/* LIBSVM text to sparse rows. A line reads: LABEL [qid:N] INDEX:VALUE ... [# comment] */
#ifndef TREADLE_IO_LIBSVM_PARSE_H
#define TREADLE_IO_LIBSVM_PARSE_H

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
  buffer jumps; /* of line_jump, for each row after a blank line or a comment */
  buffer starts, labels, groups, column_numbers, values;
} libsvm_rows;

/* Parses up to the first bad line. */
void libsvm_parse(const text_piece *piece, bool with_survey, libsvm_rows *rows, piece_outcome *outcome);

void libsvm_rows_release(libsvm_rows *rows);

/* Adds a piece's qids to those of the file so far, and fails if only some rows have one. Call it from a commit. */
treadle_status libsvm_check_qids(const input_file *input, const qid_lines *piece, qid_lines *file);

/* The message for a file that holds only blank lines and comments. */
treadle_status libsvm_refuse_no_rows(const input_file *input);

#endif
