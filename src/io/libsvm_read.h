#ifndef TREADLE_IO_LIBSVM_READ_H
#define TREADLE_IO_LIBSVM_READ_H

#include "data/dataset.h"
#include "io/input_file.h"

/* Fills an empty data set, with a block for every `piece_bytes` of text. */
treadle_status libsvm_read(input_file *input, const treadle_read_options *options, int64_t piece_bytes,
                           treadle_dataset *dataset);

#endif
