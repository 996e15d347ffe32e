#include "formulas.h"

#include "console.h"
#include "treadle/integrate.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_BYTES = 70 }; /* with its margins, an excerpt fits 80 columns */

/* One column a byte, so that the caret lines up. */
static char shown_as(char byte) {
  if (byte >= ' ' && byte <= '~') return byte;
  return byte == '\t' || byte == '\r' || byte == '\n' ? ' ' : '?';
}

void fail_if_syntax_error(const char *subject, const char *cause, const char *formula) {
  static const char prefix[] = "column ";
  if (strncmp(cause, prefix, strlen(prefix)) != 0) return;
  long length = (long)strlen(formula), place = strtol(cause + strlen(prefix), NULL, 10) - 1;
  if (place < 0 || place > length) return;

  long first = place - SHOWN_BYTES / 2;
  if (first > length - SHOWN_BYTES) first = length - SHOWN_BYTES;
  if (first < 0) first = 0;
  char excerpt[SHOWN_BYTES + 1] = "";
  for (long i = 0; i < SHOWN_BYTES && first + i < length; i++) excerpt[i] = shown_as(formula[first + i]);
  const char *before = first > 0 ? "..." : "", *after = first + SHOWN_BYTES < length ? "..." : "";
  fail("%s%s%s\n  %s%s%s\n  %*s^", subject, *subject ? ": " : "", cause, before, excerpt, after,
       (int)strlen(before) + (int)(place - first), "");
}

double constant_value(treadle_context *context, const char *name, const char *formula) {
  double value = 0;
  if (treadle_formula_value(context, formula, &value) != TREADLE_OK) {
    fail_if_syntax_error(name, treadle_context_message(context), formula);
    fail("%s: %s", name, treadle_context_message(context));
  }
  if (isnan(value)) fail("%s: '%s' is not a number", name, formula);
  return value;
}

int64_t count_value(treadle_context *context, const char *name, const char *formula, int64_t least) {
  char *end = NULL;
  errno = 0;
  int64_t count = strtoll(formula, &end, 10); /* a double would round the longest */
  bool is_whole = errno == 0;
  if (end == formula || *end) {
    double value = 0;
    is_whole =
        treadle_formula_value(context, formula, &value) == TREADLE_OK && fabs(value) < 0x1p63 && value == floor(value);
    count = is_whole ? (int64_t)value : 0;
  }
  if (!is_whole || count < least)
    fail("%s needs a whole number from %" PRId64 " to 2^63 - 1, not '%s'", name, least, formula);
  return count;
}
