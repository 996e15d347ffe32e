#include "io/line_ends.h"

#include <string.h>

enum { CONTROL_Z = 0x1A };

line_end_style line_ends_judge(const char *head, int64_t length) {
  bool has_returns = length > LINE_END_LOOKAHEAD && memchr(head, '\r', (size_t)(length - LINE_END_LOOKAHEAD));
  return has_returns && !memchr(head, '\n', (size_t)length) ? LINE_ENDS_RETURN : LINE_ENDS_MIXED;
}

/* Of a '\r' before these two bytes. CR CR LF is what a CRLF becomes in Windows's text mode. */
static bool ends_line(line_end_style style, char next, char after) {
  if (next == '\n' || (next == '\r' && after == '\n')) return false;
  return style == LINE_ENDS_RETURN || (next != ' ' && next != '\t' && next != ',' && next != ';');
}

void line_ends_mend(line_end_style style, char *text, int64_t length, bool ends_file) {
  if (style == LINE_ENDS_NONE) return;
  char *end = text + length;
  for (char *at = text; (at = memchr(at, '\r', (size_t)(end - at))) != NULL; at++) {
    int64_t following = end - at - 1;
    if (following < LINE_END_LOOKAHEAD && !ends_file) return;
    if (ends_line(style, (char)(following > 0 ? at[1] : 0), (char)(following > 1 ? at[2] : 0))) *at = '\n';
  }
  for (; ends_file && end > text && (end[-1] == CONTROL_Z || end[-1] == '\n' || end[-1] == '\r'); end--)
    if (end[-1] == CONTROL_Z) end[-1] = '\n';
}
