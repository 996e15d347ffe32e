/* A double is m * 2^e, so its digits are m * 5^k * 2^(e + k) for some k. While 5^k fits a word, that is one exact
 * multiplication and a shift: at full precision, from 1e-11 to 1e15, where nearly all weights lie. */
#include "io/format_number.h"

#include "base/charconv.h"
#include "io/digits.h"

#include <math.h>

/* d.ddd * 10^exponent, with the digits padded to FULL_PRECISION places. */
typedef struct {
  uint64_t digits;
  int exponent;
} decimal;

/* Rounds to nearest, and ties to even. */
static uint64_t shift_and_round(uint128 number, int shift) {
  uint64_t halves = (uint64_t)(number >> (shift - 1));
  bool above_half = (number << (128 - shift) << 1) != 0;
  return (halves + (above_half | (halves >> 1 & 1))) >> 1;
}

/* False for a magnitude out of the fast range, which subnormals, infinity and NaN all are. */
static bool round_to_decimal(double magnitude, int precision, decimal *result) {
  enum { LOG10_OF_2 = 78913, LOG_SCALE_BITS = 18 };
  const uint64_t hidden_bit = UINT64_C(1) << FRACTION_BITS;
  uint64_t bits = 0;
  memcpy(&bits, &magnitude, sizeof bits);
  uint64_t mantissa = hidden_bit | (bits & (hidden_bit - 1));
  int binary_exponent = (int)(bits >> FRACTION_BITS) - EXPONENT_BIAS;

  /* The first guess at the exponent is right or one too low, and rounding may carry into another digit. */
  for (int exponent = binary_exponent * LOG10_OF_2 >> LOG_SCALE_BITS;; exponent++) {
    int places = precision - 1 - exponent, shift = FRACTION_BITS - binary_exponent - places;
    if (places < 0 || places > MOST_FIVES || shift < 1 || shift > 127) return false;
    uint64_t digits = shift_and_round((uint128)mantissa * POWERS_OF_FIVE[places], shift);
    *result = (decimal){digits * POWERS_OF_TEN[FULL_PRECISION - precision], exponent};
    if (digits < POWERS_OF_TEN[precision]) return true;
  }
}

/* Writes all 17 digits, and returns how many are left without the zeros at the end. */
static int spell_digits(char *text, uint64_t digits) {
  const uint64_t word_limit = 100000000;
  uint64_t upper = digits / word_limit;
  uint64_t middle = split_digits((uint32_t)(upper % word_limit)), last = split_digits((uint32_t)(digits % word_limit));
  text[0] = (char)('0' + upper / word_limit);
  store_word(text + 1, middle + EVERY_BYTE('0'));
  store_word(text + 1 + WORD_DIGITS, last + EVERY_BYTE('0'));
  if (last) return FULL_PRECISION - __builtin_clzll(last) / 8;
  return middle ? 1 + WORD_DIGITS - __builtin_clzll(middle) / 8 : 1;
}

/* ddd.ddd, with `whole` digits before the point. */
static char *write_with_point(char *text, uint64_t digits, int whole) {
  int count = spell_digits(text + 1, digits);
  for (int i = 0; i < whole; i++) text[i] = text[i + 1];
  text[whole] = '.';
  return text + (count > whole ? count + 1 : whole);
}

/* 0.000ddd */
static char *write_fraction(char *text, decimal number) {
  store_word(text, EVERY_BYTE('0'));
  text[1] = '.';
  text += 1 - number.exponent;
  return text + spell_digits(text, number.digits);
}

/* d.ddde-XX */
static char *write_scientific(char *text, decimal number) {
  text = write_with_point(text, number.digits, 1);
  *text++ = 'e';
  *text++ = '-';
  *text++ = (char)('0' + -number.exponent / 10);
  *text++ = (char)('0' + -number.exponent % 10);
  return text;
}

char *format_number(char *text, double value, int precision) {
  enum { LEAST_FIXED_EXPONENT = -4 }; /* the C standard's rule for %g */
  *text = '-';
  text += signbit(value) != 0;
  if (value == 0) {
    *text = '0';
    return text + 1;
  }
  decimal number;
  if (!round_to_decimal(fabs(value), precision, &number))
    return format_any_number(text, NUMBER_BYTES - 1, fabs(value), precision);
  if (number.exponent >= 0) return write_with_point(text, number.digits, number.exponent + 1);
  return number.exponent >= LEAST_FIXED_EXPONENT ? write_fraction(text, number) : write_scientific(text, number);
}
