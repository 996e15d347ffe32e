/* Plain decimals such as 12.375, sixteen bytes at a time and with no branch on their length.
 * SSE2 is part of every x86-64; other processors leave all numbers to parse_number()'s general way. */
#ifndef TREADLE_IO_DECIMAL_SCAN_H
#define TREADLE_IO_DECIMAL_SCAN_H

#include "io/digits.h"

/* Text must have this many readable bytes before and after it. */
enum { TEXT_MARGIN = 32, LANES = 16 };

/* digits / 10^places */
typedef struct {
  uint64_t digits;
  int64_t places;
} plain_decimal;

#ifdef __SSE2__
#include <emmintrin.h>

static inline __m128i load_lanes(const void *bytes) { return _mm_loadu_si128((const __m128i *)bytes); }

static inline unsigned lanes_equal_to(__m128i lanes, char byte) {
  return (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(lanes, _mm_set1_epi8(byte)));
}

static inline unsigned lanes_up_to(__m128i lanes, char byte) {
  return (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(lanes, _mm_min_epu8(lanes, _mm_set1_epi8(byte))));
}

/* A mask of the last `count` lanes. */
static inline __m128i last_lanes(uint64_t count) {
  static const uint64_t ZEROS_THEN_ONES[] = {0, 0, UINT64_MAX, UINT64_MAX};
  return load_lanes((const char *)ZEROS_THEN_ONES + count);
}

/* As join_digits(), for sixteen. */
static inline uint64_t join_lanes(__m128i digits) {
  __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(1 + (10 << 8))), 8);
  __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(100 + (1 << 16)));
  __m128i eights = _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(10000 + (1 << 16)));
  uint64_t both = 0;
  _mm_storel_epi64((__m128i *)&both, eights);
  return (both & UINT32_MAX) * 100000000 + (both >> 32);
}

/* The number that the last `count` characters spell; false if one is not a digit. */
static inline bool read_lanes(__m128i text, uint64_t count, uint64_t *number) {
  __m128i digits = _mm_and_si128(_mm_xor_si128(text, _mm_set1_epi8('0')), last_lanes(count));
  *number = join_lanes(digits);
  return _mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(0x80 - 10))) == 0;
}

/* The number that the `count` characters before `end` spell; false if they are over 16, or one is not a digit. */
static inline bool scan_digits(const char *end, uint64_t count, uint64_t *number) {
  return count <= LANES && read_lanes(load_lanes(end - LANES), count, number);
}

/* Reads the 1 to 16 characters before `end`. The digits before a point are taken from one byte earlier, which closes
 * the gap. Without a point, the search for one ends at lane -1, just before all the digits. */
static inline bool scan_any_short_decimal(const char *end, uint64_t length, plain_decimal *number) {
  __m128i text = load_lanes(end - LANES);
  unsigned points = lanes_equal_to(text, '.') & (0xFFFF0000U >> length);
  uint64_t after_point = (uint64_t)__builtin_clz(points << 1 | 1) - (31 - LANES), count = length - (points != 0);
  __m128i fraction = last_lanes(after_point);
  text = _mm_or_si128(_mm_and_si128(fraction, text), _mm_andnot_si128(fraction, load_lanes(end - LANES - 1)));
  number->places = (int64_t)(after_point % LANES);
  return read_lanes(text, count, &number->digits) && count > 0;
}

/* The same, sooner if nearly all numbers begin with "0.", as those of scaled data do. */
static inline bool scan_short_decimal(const char *end, uint64_t length, plain_decimal *number) {
  const char *first = end - length;
  if (first[0] != '0' || first[1] != '.' || length < 2) return scan_any_short_decimal(end, length, number);
  number->places = (int64_t)length - 2;
  return read_lanes(load_lanes(end - LANES), length - 2, &number->digits);
}

/* Reads 17 to 32 characters that end with sixteen digits, as "%.17g" prints them. */
static inline bool scan_long_decimal(const char *end, uint64_t length, plain_decimal *number) {
  uint64_t tail = 0;
  if (!scan_digits(end, LANES, &tail) || !scan_short_decimal(end - LANES, length - LANES, number)) return false;
  bool has_point = number->places > 0 || end[-LANES - 1] == '.', fits = number->digits < 1000;
  number->digits = number->digits * POWERS_OF_TEN[LANES] + tail;
  number->places += LANES;
  return has_point && fits && number->places <= MOST_FIVES;
}

/* The first space or control character in the next TEXT_MARGIN bytes, or else the byte after them. Finding a word's end
 * this way, rather than by parsing it, lets the processor work on several words at once. */
static inline const char *find_word_end(const char *text) {
  uint64_t low = lanes_up_to(load_lanes(text), ' '), high = lanes_up_to(load_lanes(text + LANES), ' ');
  return text + (unsigned)__builtin_ctzll(low | high << LANES | UINT64_C(1) << TEXT_MARGIN);
}

/* A bit for each of the next TEXT_MARGIN bytes that ends a cell: its separator, or a control character. */
static inline uint64_t mark_cell_ends(const char *text, char separator) {
  __m128i first = load_lanes(text), second = load_lanes(text + LANES);
  uint64_t low = lanes_up_to(first, '\r') | lanes_equal_to(first, separator);
  uint64_t high = lanes_up_to(second, '\r') | lanes_equal_to(second, separator);
  return low | high << LANES;
}

#else

static inline bool scan_digits(const char *end, uint64_t count, uint64_t *number) {
  (void)end, (void)count, (void)number;
  return false;
}

static inline bool scan_short_decimal(const char *end, uint64_t length, plain_decimal *number) {
  (void)end, (void)length, (void)number;
  return false;
}

static inline bool scan_any_short_decimal(const char *end, uint64_t length, plain_decimal *number) {
  return scan_short_decimal(end, length, number);
}

static inline bool scan_long_decimal(const char *end, uint64_t length, plain_decimal *number) {
  return scan_short_decimal(end, length, number);
}

static inline const char *find_word_end(const char *text) {
  const char *end = text;
  while (end < text + TEXT_MARGIN && (unsigned char)*end > ' ') end++;
  return end;
}

static inline uint64_t mark_cell_ends(const char *text, char separator) {
  uint64_t marks = 0;
  for (int i = 0; i < TEXT_MARGIN; i++)
    marks |= (uint64_t)((unsigned char)text[i] <= '\r' || text[i] == separator) << i;
  return marks;
}

#endif

/* As find_word_end(), for a cell. */
static inline const char *find_cell_end(const char *text, char separator) {
  return text + (unsigned)__builtin_ctzll(mark_cell_ends(text, separator) | UINT64_C(1) << TEXT_MARGIN);
}

#endif
