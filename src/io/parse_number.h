/* Text to double, correctly rounded and locale-free. The text must go on to a line end, with TEXT_MARGIN around it. */
#ifndef TREADLE_IO_PARSE_NUMBER_H
#define TREADLE_IO_PARSE_NUMBER_H

#include "io/decimal_scan.h"

/* Returns the end of the finite number at `text`, or NULL if there is none. It takes every form that strtod() does. */
const char *parse_number(const char *text, double *value);

/* Rounds a decimal of any number of digits and 0 to MOST_FIVES places. */
double round_long_decimal(plain_decimal number);

static inline double sign_at(const char *text) {
  static const double SIGNS[] = {1, -1}; /* a table, since a branch on the sign of a weight is a coin toss */
  return SIGNS[*text == '-'];
}

/* Whether the text up to `end` is a finite number. Knowing the end makes this the faster. */
static inline __attribute__((always_inline)) bool parse_number_before(const char *text, const char *end,
                                                                      double *value) {
  uint64_t length = (uint64_t)(end - text) - (*text == '-');
  plain_decimal number;
  if (length - 1 < LANES && scan_short_decimal(end, length, &number)) {
    /* One rounding: either both operands are exact, or there are sixteen digits and the divisor is 1. */
    *value = sign_at(text) * (double)(int64_t)number.digits / DOUBLE_POWERS_OF_TEN[number.places];
    return true;
  }
  if (length - 1 - LANES < LANES && scan_long_decimal(end, length, &number)) {
    *value = sign_at(text) * round_long_decimal(number);
    return true;
  }
  return parse_number(text, value) == end;
}

#endif
