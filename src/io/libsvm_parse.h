/* LIBSVM text to sparse rows. A line reads: LABEL [qid:N] INDEX:VALUE ... [# comment] */
#ifndef TREADLE_IO_LIBSVM_PARSE_H
#define TREADLE_IO_LIBSVM_PARSE_H

#include "data/dataset.h"
#include "io/text_scan.h"

/* The rows of one piece. It starts as zeros, and keeps its memory from one piece to the next. */
typedef struct {
  OWN_CACHE_LINE row_block block; /* may have no rows */
  int64_t columns;                /* the largest index */
  number_survey survey;           /* if asked for; its lines count from the start of the piece */
  buffer starts, labels, column_numbers, values;
} libsvm_rows;

/* Parses up to the first bad line. */
void libsvm_parse(const text_piece *piece, bool with_survey, libsvm_rows *rows, piece_outcome *outcome);

void libsvm_rows_release(libsvm_rows *rows);

/* The message for a file that holds only blank lines and comments. */
treadle_status libsvm_refuse_no_rows(const input_file *input);

#endif
