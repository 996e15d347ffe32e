#ifndef TREADLE_IO_MODEL_WRITE_H
#define TREADLE_IO_MODEL_WRITE_H

#include "data/model.h"
#include "io/buffer.h"

/* Appends `key`, then a space and each label, as model files and tables of probabilities both list them.
 * False when memory runs out. */
bool append_labels(buffer *text, const char *key, const treadle_model *model);

#endif
