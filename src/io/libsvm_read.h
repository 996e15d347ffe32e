#ifndef TREADLE_IO_LIBSVM_READ_H
#define TREADLE_IO_LIBSVM_READ_H

#include "io/parsed_rows.h"

/* Fills an empty data set, with a block for every `piece_bytes` of text. */
treadle_status libsvm_read(input_file *input, const treadle_read_options *options, int64_t piece_bytes,
                           treadle_dataset *dataset);

/* What the lines so far have shown, which bears on the others. It starts as zeros. */
typedef struct {
  qid_lines qids;
  int64_t index_zero_line; /* the first to hold that index */
} libsvm_findings;

/* Likewise, for text that is only some of the data. It may have no rows, and libsvm_base.h has not had its say. */
treadle_status libsvm_read_rows(input_file *input, const treadle_read_options *options, int64_t piece_bytes,
                                treadle_dataset *dataset, libsvm_findings *found);

#endif
