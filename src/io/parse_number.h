/* Text to double, correctly rounded and locale-free. The text must go on to a line end, and READ_AHEAD bytes past it.
 */
#ifndef TREADLE_IO_PARSE_NUMBER_H
#define TREADLE_IO_PARSE_NUMBER_H

#include "io/digits.h"

enum { READ_AHEAD = WORD_DIGITS };

#define MOST_EXACT_INTEGER (UINT64_C(1) << (FRACTION_BITS + 1))

/* Finishes the number at `text`, which up to `rest` has the magnitude digits / 10^places. */
const char *parse_long_number(const char *text, const char *rest, uint64_t digits, int64_t places, double *value);

/* Finishes a number that does not start with digits. */
const char *parse_unusual_number(const char *text, double *value);

static inline double sign_of(const char *text) {
  static const double SIGNS[] = {1, -1}; /* a table, since a branch on the sign of a weight is a coin toss */
  return SIGNS[*text == '-'];
}

/* Returns the end of the finite number at `text`, or NULL if there is none. */
static inline __attribute__((always_inline)) const char *parse_number(const char *text, double *value) {
  const char *at = text + ((*text == '-') | (*text == '+'));
  if (!is_digit(*at)) return parse_unusual_number(text, value);
  uint64_t digits = (uint64_t)(*at - '0');
  int64_t places = 0;
  at = append_digits(at + 1, &digits);
  if (*at == '.') {
    const char *fraction = at + 1;
    at = append_digits(fraction, &digits);
    places = at - fraction;
  }
  bool may_go_on = *at >= '0'; /* with more digits, an exponent or the x of hexadecimal */
  if (may_go_on || digits > MOST_EXACT_INTEGER || places > MOST_DOUBLE_TENS)
    return parse_long_number(text, at, digits, places, value);
  *value = sign_of(text) * (double)(int64_t)digits / DOUBLE_POWERS_OF_TEN[places]; /* exact operands: one rounding */
  return at;
}

#endif
