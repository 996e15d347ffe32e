/* Text to double, correctly rounded and locale-free. The text must go on to a line end, with TEXT_MARGIN around it. */
#ifndef TREADLE_IO_PARSE_NUMBER_H
#define TREADLE_IO_PARSE_NUMBER_H

#include "io/decimal_scan.h"

#include <math.h>

/* Returns the end of the finite number at `text`, or NULL if there is none. It takes every form that strtod() does. */
const char *parse_number(const char *text, double *value);

/* Whether the text up to `end` is a number that only matrices and vectors may hold: NaN, an infinity that is spelt out,
 * or one with Fortran's D before its exponent. */
bool parse_unusual_number(const char *text, const char *end, double *value);

static inline bool is_whole_number(double number) { return isfinite(number) && number == rint(number); }

/* Rounds a decimal of any number of digits and 0 to MOST_FIVES places. */
double round_long_decimal(plain_decimal number);

/* Takes the form that "%e" prints, with up to seventeen digits. False for all else, and for a number out of range. */
bool parse_scientific_before(const char *text, const char *end, double *value);

static inline double sign_at(const char *text) {
  static const double SIGNS[] = {1, -1}; /* a table, since a branch on the sign of a weight is a coin toss */
  return SIGNS[*text == '-'];
}

/* One rounding: either both operands are exact, or there are sixteen digits and the divisor is 1. */
static inline double round_short_decimal(const char *text, plain_decimal number) {
  return sign_at(text) * (double)(int64_t)number.digits / DOUBLE_POWERS_OF_TEN[number.places];
}

/* Whether the text up to `end` is a finite number. Knowing the end makes this the faster. */
static inline __attribute__((always_inline)) bool parse_number_before(const char *text, const char *end,
                                                                      double *value) {
  uint64_t length = (uint64_t)(end - text) - (*text == '-');
  plain_decimal number;
  if (length - 1 < LANES && scan_short_decimal(end, length, &number)) {
    *value = round_short_decimal(text, number);
    return true;
  }
  if (length - 1 - LANES < LANES && scan_long_decimal(end, length, &number)) {
    *value = sign_at(text) * round_long_decimal(number);
    return true;
  }
  return parse_scientific_before(text, end, value) || parse_number(text, value) == end;
}

/* Likewise where one number's form says nothing of the next one's, as along a row of a table. */
static inline __attribute__((always_inline)) bool parse_cell_number(const char *text, const char *end, double *value) {
  uint64_t length = (uint64_t)(end - text) - (*text == '-');
  plain_decimal number;
  if (length - 1 >= LANES || !scan_any_short_decimal(end, length, &number))
    return parse_number_before(text, end, value);
  *value = round_short_decimal(text, number);
  return true;
}

#endif
