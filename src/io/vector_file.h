/* Vectors to and from files. The contents choose the format that is read, and the name the one that is written. */
#ifndef TREADLE_IO_VECTOR_FILE_H
#define TREADLE_IO_VECTOR_FILE_H

#include "base/context.h"
#include "treadle/vector.h"

typedef struct {
  treadle_number_type type;
  int64_t length;
  int columns;
  void *numbers; /* column after column */
} host_vector;

/* Release the numbers with free(), even after a failure. */
treadle_status vector_file_read(treadle_context *context, const char *path, treadle_number_type type,
                                host_vector *vector);

treadle_status vector_file_write(treadle_context *context, const char *path, const host_vector *vector);

#endif
