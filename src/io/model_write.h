#ifndef TREADLE_IO_MODEL_WRITE_H
#define TREADLE_IO_MODEL_WRITE_H

#include "data/model.h"
#include "io/buffer.h"

/* Appends `key`, then a space and each label, as model files and tables of probabilities both list them.
 * False when memory runs out. */
bool append_labels(buffer *text, const char *key, const treadle_model *model);

/* treadle_model_write(), but with a line for every feature, however few are in use. */
treadle_status model_write_in_full(treadle_context *context, const treadle_model *model, const char *path);

#endif
