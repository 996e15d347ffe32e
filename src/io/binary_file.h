/* A file that is not text, read from start to end after input_open_any(). */
#ifndef TREADLE_IO_BINARY_FILE_H
#define TREADLE_IO_BINARY_FILE_H

#include "io/file_error.h"
#include "io/input_file.h"

/* "NAME: cause". `format` must be a literal, with at least one argument. */
#define REFUSE_FILE(file, format, ...)                                                                                 \
  FAIL((file)->context, TREADLE_ERROR_INPUT, "%s: " format, (file)->name, __VA_ARGS__)

treadle_status binary_read(input_file *file, void *bytes, size_t count);

/* Adds `count` bytes to `to`, which grows as they come, so that a false header cannot ask for memory. */
treadle_status binary_append(input_file *file, int64_t count, buffer *to);

/* `what` is the kind of file that starts with those bytes, as in "a .npy file". */
treadle_status binary_expect(input_file *file, const char *magic, const char *what);

/* Reads to the end, where an archive's checksum is checked. `skipped` may be NULL. */
treadle_status binary_skip_rest(input_file *file, int64_t *skipped);

#endif
