/* What a command must know about its files before it starts. The path "-" is a standard stream. */
#ifndef TREADLE_CLI_FILES_H
#define TREADLE_CLI_FILES_H

#include "treadle/output.h"

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

const char *base_name(const char *path);
bool is_standard_stream(const char *path);

/* What messages call the input. */
const char *input_name(const char *path);

/* 0 for anything but a regular file. */
int64_t input_bytes(const char *path);

/* Fails if writing `output` would destroy `input`. */
void require_distinct(const char *input, const char *output);

/* A path in a form that is the same for every spelling of it, even if the file does not exist yet. */
typedef struct {
  char text[2 * PATH_MAX];
} full_path;
full_path resolve_path(const char *path);

/* Whether both would be written to one file or stream. A device such as /dev/null may be shared. */
bool outputs_collide(const char *first, const char *second);

/* Fails if `output` cannot be written, so that this is known before the work. */
void require_writable(treadle_context *context, const char *output);

/* Standard output, unless `output` goes there: then standard error, or a failure if the report is to be JSON. */
FILE *report_stream(const char *output, bool json);

#endif
