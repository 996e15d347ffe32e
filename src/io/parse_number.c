#include "io/parse_number.h"

#include "base/charconv.h"

static double power_of_two(int exponent) {
  uint64_t bits = (uint64_t)(exponent + EXPONENT_BIAS) << FRACTION_BITS;
  double power = 0;
  memcpy(&power, &bits, sizeof power);
  return power;
}

/* digits / 10^places = digits / 5^places / 2^places. The integer quotient has at least 62 bits, and the lowest also
 * records any remainder, so that converting it is the only rounding. */
double round_long_decimal(plain_decimal number) {
  enum { QUOTIENT_BITS = 62 };
  if (number.digits == 0) return 0;
  int digits_shift = __builtin_clzll(number.digits), divisor_shift = __builtin_clzll(POWERS_OF_FIVE[number.places]);
  uint128 dividend = (uint128)(number.digits << digits_shift) << QUOTIENT_BITS;
  uint64_t divisor = POWERS_OF_FIVE[number.places] << divisor_shift;
  uint64_t quotient = (uint64_t)(dividend / divisor);
  quotient |= quotient * divisor != (uint64_t)dividend;
  return (double)(int64_t)quotient * power_of_two(divisor_shift - digits_shift - QUOTIENT_BITS - (int)number.places);
}

/* Moves past an exponent of one or two digits, which is all that exact arithmetic can use. */
static const char *apply_exponent(const char *text, int64_t *places) {
  if (*text != 'e' && *text != 'E') return text;
  const char *at = text + 1 + (text[1] == '-' || text[1] == '+');
  if (!is_digit(*at)) return text;
  int exponent = *at++ - '0';
  if (is_digit(*at)) exponent = 10 * exponent + (*at++ - '0');
  *places += text[1] == '-' ? exponent : -exponent;
  return at;
}

/* Reads digits, a point and an exponent. NULL if there are no digits first, or more to the number than it can hold. */
static const char *scan_decimal(const char *text, plain_decimal *number) {
  if (!is_digit(*text)) return NULL;
  *number = (plain_decimal){.digits = (uint64_t)(*text - '0')};
  const char *end = append_digits(text + 1, &number->digits);
  if (*end == '.') {
    const char *fraction = end + 1;
    end = append_digits(fraction, &number->digits);
    number->places = end - fraction;
  }
  end = apply_exponent(end, &number->places);
  return is_digit(*end) || *end == 'x' || *end == 'X' ? NULL : end;
}

/* False if that would take more than one rounding. */
static bool round_decimal(plain_decimal number, double *magnitude) {
  bool exact_digits = number.digits <= UINT64_C(1) << (FRACTION_BITS + 1);
  if (exact_digits && number.places <= 0 && number.places >= -MOST_DOUBLE_TENS)
    *magnitude = (double)number.digits * DOUBLE_POWERS_OF_TEN[-number.places];
  else if (number.places >= 0 && number.places <= MOST_FIVES)
    *magnitude = round_long_decimal(number);
  else
    return false;
  return true;
}

const char *parse_number(const char *text, double *value) {
  plain_decimal number;
  const char *end = scan_decimal(text + ((*text == '-') | (*text == '+')), &number);
  if (end && round_decimal(number, value)) {
    *value *= sign_at(text);
    return end;
  }
  end = parse_any_number(text, value);
  return end && isfinite(*value) ? end : NULL;
}

bool parse_scientific_before(const char *text, const char *end, double *value) {
  const char *first = text + (*text == '-'), *fraction = first + 2;
  if (end - fraction < (int)strlen("0e+0") || !is_digit(first[0]) || first[1] != '.') return false;
  const char *exponent = end - (is_digit(end[-2]) ? 4 : 3);
  plain_decimal number = {.places = exponent - fraction};
  if (!scan_digits(exponent, (uint64_t)number.places, &number.digits)) return false;
  number.digits += (uint64_t)(first[0] - '0') * POWERS_OF_TEN[number.places];
  if (apply_exponent(exponent, &number.places) != end) return false;
  if (!round_decimal(number, value)) return parse_decimal_before(text, end, value);
  *value *= sign_at(text);
  return true;
}

bool parse_unusual_number(const char *text, const char *end, double *value) {
  enum { MOST_BYTES = 64 }; /* Fortran's widest type has 36 digits */
  const char *first = text + (*text == '-' || *text == '+');
  if (!is_digit(*first) && *first != '.') return parse_any_number(text, value) == end;
  if (end - text > MOST_BYTES) return false;
  char copy[MOST_BYTES + TEXT_MARGIN] = "";
  for (int i = 0; i < end - text; i++) copy[i] = (char)(text[i] == 'D' || text[i] == 'd' ? 'e' : text[i]);
  return parse_number(copy, value) == copy + (end - text);
}
