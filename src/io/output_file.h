/* A file that appears whole or not at all: it is written beside its place, then renamed. Where the file system allows,
 * it has no name until it is whole, so that even a killed process leaves nothing behind.
 * Pipes, devices and open descriptors ("-", /dev/stdout, /dev/fd/N) are written directly. */
#ifndef TREADLE_IO_OUTPUT_FILE_H
#define TREADLE_IO_OUTPUT_FILE_H

#include "base/context.h"
#include "treadle/output.h"

#include <limits.h>
#include <stdint.h>

typedef struct {
  treadle_context *context;
  const char *name; /* for messages */
  int descriptor;
  char target[PATH_MAX];    /* where symbolic links lead */
  char temporary[PATH_MAX]; /* empty when writing directly, and while the file has no name */
  bool nameless;
} output_file;

/* After success, output_finish() must follow. */
treadle_status output_open(treadle_context *context, const char *path, output_file *output);

/* Not buffered: give it large runs. */
treadle_status output_write(output_file *output, const char *bytes, int64_t count);

/* Puts the file in place if `status` is TREADLE_OK, and discards it if not. Returns the first failure. */
treadle_status output_finish(output_file *output, treadle_status status);

#endif
