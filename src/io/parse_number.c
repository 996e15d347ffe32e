#include "io/parse_number.h"

#include "io/charconv.h"

#include <math.h>

const char *parse_unusual_number(const char *text, double *value) {
  const char *end = parse_any_number(text, value);
  return end && isfinite(*value) ? end : NULL;
}

static double power_of_two(int exponent) {
  uint64_t bits = (uint64_t)(exponent + EXPONENT_BIAS) << FRACTION_BITS;
  double power = 0;
  memcpy(&power, &bits, sizeof power);
  return power;
}

/* digits / 10^places = digits / 5^places / 2^places. The integer quotient has at least 62 bits, and the lowest also
 * records any remainder, so that converting it is the only rounding. */
static double divide_exactly(uint64_t digits, int places) {
  enum { QUOTIENT_BITS = 62 };
  int digits_shift = __builtin_clzll(digits), divisor_shift = __builtin_clzll(POWERS_OF_FIVE[places]);
  uint128 dividend = (uint128)(digits << digits_shift) << QUOTIENT_BITS;
  uint64_t divisor = POWERS_OF_FIVE[places] << divisor_shift;
  uint64_t quotient = (uint64_t)(dividend / divisor);
  quotient |= quotient * divisor != (uint64_t)dividend;
  return (double)(int64_t)quotient * power_of_two(divisor_shift - digits_shift - QUOTIENT_BITS - places);
}

/* Moves past an exponent of one or two digits, which is all that the fast paths can use. */
static const char *apply_exponent(const char *text, int64_t *places) {
  if (*text != 'e' && *text != 'E') return text;
  const char *at = text + 1 + (text[1] == '-' || text[1] == '+');
  if (!is_digit(*at)) return text;
  int exponent = *at++ - '0';
  if (is_digit(*at)) exponent = 10 * exponent + (*at++ - '0');
  *places += text[1] == '-' ? exponent : -exponent;
  return at;
}

const char *parse_long_number(const char *text, const char *rest, uint64_t digits, int64_t places, double *value) {
  const char *end = apply_exponent(rest, &places);
  if (*end >= '0' || places > MOST_FIVES || places < -MOST_DOUBLE_TENS) return parse_unusual_number(text, value);
  if (places > 0 && digits > 0)
    *value = sign_of(text) * divide_exactly(digits, (int)places);
  else if (digits <= MOST_EXACT_INTEGER)
    *value = sign_of(text) * (double)digits * DOUBLE_POWERS_OF_TEN[places < 0 ? -places : 0];
  else
    return parse_unusual_number(text, value);
  return end;
}
