/* The limit on a line, which must be held whole: without one, input that has no line ends would take all memory. */
#ifndef TREADLE_IO_LONG_LINE_H
#define TREADLE_IO_LONG_LINE_H

#include "io/file_error.h"
#include "io/input_file.h"

enum {
  MOST_LINE_MEGABYTES = 256, /* ten million entries in full precision */
  MOST_LINE_BYTES = MOST_LINE_MEGABYTES << 20,
  LONG_LINE_BYTES = 4 << 20, /* from here on, a lack of memory is blamed on the line */
  LINE_PAST_LIMIT = -100,    /* both in place of an errno value */
  LINE_PAST_MEMORY = -101
};

/* For one of those two. The lines of the piece that holds it have not been counted. */
static inline treadle_status refuse_long_line(const input_file *input, int error) {
  if (error == LINE_PAST_LIMIT)
    return FAIL(input->context, TREADLE_ERROR_INPUT,
                "%s: at or after line %" PRId64 ": a line is longer than the limit of %d MB", input->name,
                input->lines + 1, MOST_LINE_MEGABYTES);
  return FAIL(input->context, TREADLE_ERROR_MEMORY,
              "%s: at or after line %" PRId64 ": out of memory for a very long line (the limit is %d MB)", input->name,
              input->lines + 1, MOST_LINE_MEGABYTES);
}

#endif
