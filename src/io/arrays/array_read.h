/* Labelled rows from a .npy or .npz file. */
#ifndef TREADLE_IO_ARRAYS_ARRAY_READ_H
#define TREADLE_IO_ARRAYS_ARRAY_READ_H

#include "data/dataset.h"
#include "io/arrays/npz.h"

/* Fills an empty data set, its schema too, with a block for about every `piece_bytes` of entries. Rows that are read
 * like another set may lack labels. */
treadle_status array_read(input_file *input, const treadle_read_options *options, int64_t piece_bytes,
                          treadle_dataset *dataset);

#endif
