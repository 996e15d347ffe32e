/* Decimal digits, eight at a time in one 64-bit word, so that a number's length costs no branch. */
#ifndef TREADLE_IO_DIGITS_H
#define TREADLE_IO_DIGITS_H

#include "io/powers.h"

#include <stdbool.h>
#include <string.h>

enum { WORD_DIGITS = 8 };

#define EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

static inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

/* A word holds the first of its characters in its lowest byte. */
static inline uint64_t in_text_order(uint64_t word) {
  return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

static inline uint64_t load_word(const char *text) {
  uint64_t word = 0;
  memcpy(&word, text, sizeof word);
  return in_text_order(word);
}

static inline void store_word(char *text, uint64_t word) {
  word = in_text_order(word);
  memcpy(text, &word, sizeof word);
}

/* The number that eight digits, one a byte, spell. Each multiplication joins neighbours: pairs, fours, then all. */
static inline uint64_t join_digits(uint64_t digits) {
  uint64_t pairs = (digits * (1 + (10 << 8)) >> 8) & 0x00FF00FF00FF00FF;
  uint64_t fours = (pairs * (1 + (100 << 16)) >> 16) & 0x0000FFFF0000FFFF;
  return fours * (1 + (UINT64_C(10000) << 32)) >> 32;
}

/* The reverse, for a number below 10^8. In their ranges, 5243 / 2^19 divides by 100 and 103 / 2^10 by 10. */
static inline uint64_t split_digits(uint32_t number) {
  uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
  uint64_t hundreds = (fours * 5243 >> 19) & 0x0000007F0000007F;
  uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
  uint64_t tens = (pairs * 103 >> 10) & 0x000F000F000F000F;
  return tens | (pairs - 10 * tens) << 8;
}

/* Marks the first byte that is above 9, and perhaps some after it. */
static inline uint64_t above_nine(uint64_t digits) {
  return (digits | (digits + EVERY_BYTE(0x80 - 10))) & EVERY_BYTE(0x80);
}

/* The digits at `text`, up to eight; at least 1, even if there are none. It reads eight bytes, as do those below. */
static inline unsigned count_digits(const char *text) {
  uint64_t others = above_nine(load_word(text) ^ EVERY_BYTE('0'));
  return 1 + (unsigned)__builtin_ctzll(others >> 8 | UINT64_C(1) << 63) / 8;
}

/* The number that 1 to 8 characters spell; false if one is not a digit. */
static inline bool read_digits(const char *text, unsigned count, uint64_t *number) {
  uint64_t digits = (load_word(text) ^ EVERY_BYTE('0')) << 8 * (WORD_DIGITS - count);
  *number = join_digits(digits);
  return !above_nine(digits);
}

/* Appends any digits at `text` to `number`, and returns their end. It stops short, at a digit, rather than overflow. */
static inline const char *append_digits(const char *text, uint64_t *number) {
  while (is_digit(*text)) {
    uint64_t more = 0;
    unsigned count = count_digits(text);
    read_digits(text, count, &more);
    if (*number >= POWERS_OF_TEN[MOST_TENS - count]) break;
    *number = *number * POWERS_OF_TEN[count] + more;
    text += count;
  }
  return text;
}

#endif
