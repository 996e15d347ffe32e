#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DIGITS = 8, MOST_VALUE_BYTES = 16, MOST_ENTRY_BYTES = DIGITS + 2 + MOST_VALUE_BYTES, LABEL_BYTES = 3 };
static const uint64_t ASCII_ZEROS = 0x3030303030303030;

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "digits are stored a word at a time, first digit lowest");

/* The eight digits of a number under 10^8, one a byte: each step splits every lane in two at once. */
static uint64_t spread_digits(uint32_t number) {
  const uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
  const uint64_t hundreds = ((fours * 10486) >> 20) & 0x0000007f0000007f;
  const uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
  const uint64_t tens = ((pairs * 103) >> 10) & 0x000f000f000f000f;
  return tens | (pairs - 10 * tens) << 8;
}

/* Stores eight bytes and keeps the first `count`. */
static char *put_digits(char *out, uint64_t digits, int count) {
  digits |= ASCII_ZEROS;
  memcpy(out, &digits, sizeof digits);
  return out + count;
}

static char *put_index(char *out, uint32_t index) {
  const uint64_t digits = spread_digits(index);
  const int leading_zeros = __builtin_ctzll(digits) / 8;
  return put_digits(out, digits >> (8 * leading_zeros), DIGITS - leading_zeros);
}

static char *put_value(char *out, double value) {
  if (value == 1) return put_digits(out, 1, 1);
  if (value < 1e-4 || value > 1) return out + snprintf(out, MOST_VALUE_BYTES, "%.8g", value);
  /* A float times a power of ten this small is exact in double, so it is rounded only once. */
  static const double scales[] = {1e8, 1e9, 1e10, 1e11};
  const int leading_zeros = (value < 1e-1) + (value < 1e-2) + (value < 1e-3);
  const uint64_t digits = spread_digits((uint32_t)lrint(value * scales[leading_zeros]));
  memcpy(out, "0.000", sizeof "0.000");
  return put_digits(out + 2 + leading_zeros, digits, DIGITS - __builtin_clzll(digits) / 8);
}

char *text_of_block(const row_block *block, size_t *bytes) {
  char *text = malloc((size_t)block->start[block->rows] * MOST_ENTRY_BYTES + (size_t)block->rows * LABEL_BYTES);
  if (!text) return NULL;
  char *out = text;
  for (int32_t i = 0; i < block->rows; i++) {
    *out++ = block->label[i] > 0 ? '+' : '-';
    *out++ = '1';
    for (int32_t k = block->start[i]; k < block->start[i + 1]; k++) {
      *out++ = ' ';
      out = put_index(out, block->column[k] + 1);
      *out++ = ':';
      out = put_value(out, block->value[k]);
    }
    *out++ = '\n';
  }
  *bytes = out - text;
  return text;
}
