/* The standard library's conversions, for the numbers that the fast paths leave. Exact and locale-free. */
#ifndef TREADLE_BASE_CHARCONV_H
#define TREADLE_BASE_CHARCONV_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Reads what strtod() would in the C locale, NaN and infinity included, but skips no blanks.
 * Returns the number's end, or NULL if `text` does not start with one. */
const char *parse_any_number(const char *text, double *value);

/* Whether the text up to `end` is a decimal within the range of a double. Knowing the end saves a pass over it. */
bool parse_decimal_before(const char *text, const char *end, double *value);

/* Writes "%.*g" into at most `room` bytes, and returns the end. */
char *format_any_number(char *text, int room, double value, int precision);

/* Likewise, with the fewest characters that read back as `value`. */
char *format_shortest_number(char *text, int room, double value);

#ifdef __cplusplus
}
#endif

#endif
