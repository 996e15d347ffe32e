/* The lines of a model file up to and including "w": each a key and its value. LIBLINEAR's header has solver_type.
 * Treadle's starts with treadle_format, a key that LIBLINEAR refuses, and has task and loss instead, and
 * l1_ratio unless that is 0. From version 2 it may keep solver_type in their place, and have the lines of
 * model_schema.h. */
#ifndef TREADLE_IO_MODEL_HEADER_H
#define TREADLE_IO_MODEL_HEADER_H

#include "data/model.h"
#include "io/input_file.h"

/* A key that changes predictions needs a new version, so that older readers say what is wrong. Write the lowest version
 * that holds the model, so that they go on reading all that they can. */
enum { FIRST_MODEL_FORMAT = 1, MODEL_FORMAT = 2 };

/* What follows the header. */
typedef struct {
  int64_t features;
  int64_t listed; /* how many of them have a line, which then starts with its index; -1 if all have, without one */
} weight_lines;

const char *model_task_name(treadle_task task);

/* Reads and checks them, and creates the model that they describe, as yet without features.
 * Destroy that model even after a failure. */
treadle_status model_header_read(input_file *input, treadle_model **model, weight_lines *lines);

#endif
