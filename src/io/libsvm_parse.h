/* LIBSVM text to sparse rows. A line reads: LABEL [qid:N] INDEX:VALUE ... [# comment] */
#ifndef TREADLE_IO_LIBSVM_PARSE_H
#define TREADLE_IO_LIBSVM_PARSE_H

#include "io/parsed_rows.h"

/* Parses up to the first bad line. The columns are not final until libsvm_base.h has had its say. */
void libsvm_parse(const text_piece *piece, bool with_survey, parsed_rows *rows, piece_outcome *outcome);

/* Adds a piece's qids to those of the file so far, and fails if only some rows have one. Call it from a commit. */
treadle_status libsvm_check_qids(const input_file *input, const qid_lines *piece, qid_lines *file);

/* The message for a file that holds only blank lines and comments. */
treadle_status libsvm_refuse_no_rows(const input_file *input);

#endif
