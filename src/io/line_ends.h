/* Making every line end with '\n', in place, so that offsets stay true and threads may start anywhere.
 * A '\r' that remains is a blank to the parsers. */
#ifndef TREADLE_IO_LINE_ENDS_H
#define TREADLE_IO_LINE_ENDS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  LINE_ENDS_NONE,  /* the file is not known to be text */
  LINE_ENDS_MIXED, /* a lone '\r' ends a line unless a separator follows, as where `paste` has joined CRLF lines */
  LINE_ENDS_RETURN /* it always does */
} line_end_style;

/* A '\r' among the last so many bytes may have to wait for what follows. */
enum { LINE_END_LOOKAHEAD = 2 };

line_end_style line_ends_judge(const char *head, int64_t length);

/* If the text `ends_file`, a closing Ctrl-Z becomes a line end too. Mending bytes twice does no harm. */
void line_ends_mend(line_end_style style, char *text, int64_t length, bool ends_file);

#endif
