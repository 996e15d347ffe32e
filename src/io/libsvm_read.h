#ifndef TREADLE_IO_LIBSVM_READ_H
#define TREADLE_IO_LIBSVM_READ_H

#include "data/dataset.h"

/* treadle_dataset_read(), making a block of every `piece_bytes` of text. */
treadle_status libsvm_read(treadle_context *context, const char *path, int64_t piece_bytes, treadle_dataset **dataset);

#endif
