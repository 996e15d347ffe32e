/* Messages about files, in one style. */
#ifndef TREADLE_IO_FILE_ERROR_H
#define TREADLE_IO_FILE_ERROR_H

#include "base/error.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

/* "NAME: line N: cause". `format` must be a literal, with at least one argument. */
#define FAIL_AT_LINE(context, name, line, format, ...)                                                                 \
  FAIL(context, TREADLE_ERROR_INPUT, "%s: line %" PRId64 ": " format, name, (int64_t)(line), __VA_ARGS__)

/* "NAME: cannot ACTION: reason", for the errno value `error`. */
static inline treadle_status fail_on_file(treadle_context *context, const char *name, const char *action, int error) {
  if (error == ENOMEM) return FAIL(context, TREADLE_ERROR_MEMORY, "%s: cannot %s: out of memory", name, action);
  const char *reason = error == EISDIR ? "it is a folder" : error_text(error);
  return FAIL(context, TREADLE_ERROR_FILE, "%s: cannot %s: %s", name, action, reason);
}

#endif
