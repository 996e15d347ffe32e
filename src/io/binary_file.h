/* A file that is not text, read from start to end. */
#ifndef TREADLE_IO_BINARY_FILE_H
#define TREADLE_IO_BINARY_FILE_H

#include "io/file_error.h"

#include <stdio.h>

typedef struct {
  treadle_context *context;
  const char *name;
  FILE *stream;
} binary_file;

/* "NAME: cause". `format` must be a literal, with at least one argument. */
#define REFUSE_FILE(file, format, ...)                                                                                 \
  FAIL((file)->context, TREADLE_ERROR_INPUT, "%s: " format, (file)->name, __VA_ARGS__)

/* After success, fclose() the stream. */
static inline treadle_status binary_open(treadle_context *context, const char *path, binary_file *file) {
  *file = (binary_file){context, path, fopen(path, "rbe")};
  return file->stream ? TREADLE_OK : fail_on_file(context, path, "open", errno);
}

static inline treadle_status binary_read(const binary_file *file, void *bytes, size_t count) {
  if (fread(bytes, 1, count, file->stream) == count) return TREADLE_OK;
  if (ferror(file->stream)) return fail_on_file(file->context, file->name, "read", errno);
  return REFUSE_FILE(file, "%s", "the file is cut short");
}

/* `what` is the kind of file that starts with those bytes, as in "a .npy file". */
static inline treadle_status binary_expect(const binary_file *file, const char *magic, const char *what) {
  while (*magic && fgetc(file->stream) == (unsigned char)*magic) magic++;
  if (ferror(file->stream)) return fail_on_file(file->context, file->name, "read", errno);
  return *magic ? REFUSE_FILE(file, "it is not %s", what) : TREADLE_OK;
}

#endif
