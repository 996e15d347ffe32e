#ifndef TREADLE_IO_MODEL_READ_H
#define TREADLE_IO_MODEL_READ_H

#include "data/model.h"

/* treadle_model_read(), giving a thread `piece_bytes` of the weights at a time. */
treadle_status model_read(treadle_context *context, const char *path, int64_t piece_bytes, treadle_model **model);

#endif
