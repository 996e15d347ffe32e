/* The lines of a model file up to and including "w". */
#ifndef TREADLE_IO_MODEL_HEADER_H
#define TREADLE_IO_MODEL_HEADER_H

#include "data/model.h"
#include "io/input_file.h"

/* Reads and checks them, and creates the model that they describe, with zero weights.
 * Destroy that model even after a failure. */
treadle_status model_header_read(input_file *input, treadle_model **model);

#endif
