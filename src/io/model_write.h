#ifndef TREADLE_IO_MODEL_WRITE_H
#define TREADLE_IO_MODEL_WRITE_H

#include "data/model.h"

/* treadle_model_write(), but with a line for every feature, however few are in use. */
treadle_status model_write_in_full(treadle_context *context, const treadle_model *model, const char *path);

#endif
