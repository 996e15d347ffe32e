/* Numbers to and from text, against strtod() and snprintf(). */
#include "files.h"
#include "io/format_number.h"
#include "io/parse_number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { TRIALS = 200000, LONGEST = 400 };

static bool is_same(double a, double b) { return a == b && signbit(a) == signbit(b); }

/* Digits and points stand before the word, to tempt the scans that read backwards. */
static void check_parse(const char *word) {
  char line[TEXT_MARGIN + LONGEST + TEXT_MARGIN] = "";
  for (int i = 0; i < TEXT_MARGIN; i++) line[i] = "7.1"[i % 3];
  char *text = line + TEXT_MARGIN, *end = text + snprintf(text, LONGEST, "%s\n", word) - 1, *expected_end = NULL;
  double expected = strtod(text, &expected_end), general = NAN, fast = NAN;
  bool valid = expected_end == end && isfinite(expected);
  bool general_valid = parse_number(text, &general) == end, fast_valid = parse_number_before(text, end, &fast);
  if (general_valid != valid || fast_valid != valid ||
      (valid && !(is_same(general, expected) && is_same(fast, expected))))
    check_fail(__FILE__, __LINE__, "'%s' gives %a and %a, not %a", word, general, fast, expected);
}

static void check_format(double value, int precision) {
  char expected[LONGEST], text[NUMBER_BYTES];
  int length = snprintf(expected, sizeof expected, "%.*g", precision, value);
  if (format_number(text, value, precision) != text + length || memcmp(text, expected, (size_t)length) != 0)
    check_fail(__FILE__, __LINE__, "%a gives %.*s, not %s", value, NUMBER_BYTES, text, expected);
}

static void parses_edge_cases(void) {
  char words[] =
      "0 -0 +0 -0.0 0. .0 . -. - + +1 +-1 -+1 --1 .5 +.5 5. 1..2 1.2.3 1e 1e+ 1e5 1E-5 1e005 1e+22 1e23 0e99 "
      "0x 0x10 -0X1.8p1 +0x1p-1074 00x1 1x 1,5 1:2 1d5 1_000 nan -NaN inf +Infinity 1e308 1e309 -1e999 1e-320 "
      "1e-999 2.4703282292062327e-324 2.4703282292062328e-324 1.7976931348623157e308 9007199254740993 "
      "9999999999999999 18446744073709551615 18446744073709551616 9007199254740992.5 4503599627370497.5 "
      "0.000000000000000000000000001 0.0000000000000000000000000001 -0.00000000000000000 .1234567890123456 "
      "1.5E3 1.5E-3 -1.5e+3 1.e+03 1.5e123 1.25e12 1.5e+-3 1.5e3- 1.5e- 1.5d+03 1.5+003 1.x5e+03 -0.0e-99 "
      "1.00000000000000011102230246251565404236316680908203125 00000000000000000000000000000001.5";
  for (char *rest = NULL, *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
    check_parse(word);
}

static void parses_printed_doubles(void) {
  uint64_t state = 1;
  for (int trial = 0; trial < TRIALS; trial++) {
    char word[LONGEST];
    double value = trial % 8 ? random_double(&state, -50, 70) : random_double(&state, -1074, 1023);
    snprintf(word, sizeof word, trial % 3 ? "%.*g" : "%.*f", random_below(&state, 24), value);
    check_parse(word);
    snprintf(word, sizeof word, trial % 2 ? "%.*e" : "%.*E", random_below(&state, 19), value);
    check_parse(word);
  }
}

static void parses_random_words(void) {
  uint64_t state = 2;
  for (int trial = 0; trial < TRIALS; trial++) {
    char word[LONGEST] = "";
    int length = 1 + random_below(&state, 36), zeros = random_below(&state, length);
    for (int i = 0; i < length; i++) word[i] = (char)('0' + (i < zeros ? 0 : random_below(&state, 10)));
    for (int marks = random_below(&state, 3); marks > 0; marks--)
      word[random_below(&state, length)] = "......-+ex/:\xB5"[random_below(&state, 13)];
    check_parse(word);
  }
}

/* (2m + 1) / 2^k lies midway between two doubles, and has few enough digits for the exact division. */
static void parses_ties_and_their_neighbours(void) {
  uint64_t state = 3;
  for (int trial = 0; trial < TRIALS / 4; trial++) {
    int places = 1 + random_below(&state, 3);
    uint64_t tie = (random_bits(&state) >> 11 | UINT64_C(1) << 53 | 1) * POWERS_OF_FIVE[places];
    unsigned long long digits = tie + (uint64_t)random_below(&state, 3) - 1, scale = POWERS_OF_TEN[places];
    char word[LONGEST];
    snprintf(word, sizeof word, "%llu.%0*llu", digits / scale, places, digits % scale);
    check_parse(word);
  }
}

static void formats_around_powers_of_ten(void) {
  const double special[] = {0, -0.0, INFINITY, -INFINITY, NAN, DBL_MAX, -DBL_MIN, DBL_TRUE_MIN, 999999.5, 9.9999995e-5};
  for (int precision = 1; precision <= FULL_PRECISION; precision++) {
    for (size_t i = 0; i < sizeof special / sizeof *special; i++) check_format(special[i], precision);
    for (int exponent = -40; exponent <= 40; exponent++) {
      double value = nextafter(nextafter(pow(10, exponent), 0), 0);
      for (int step = 0; step < 5; step++) {
        check_format(value, precision);
        value = nextafter(value, INFINITY);
      }
    }
  }
}

static void formats_random_doubles(void) {
  uint64_t state = 4;
  for (int trial = 0; trial < TRIALS; trial++) {
    double value = trial % 8 ? random_double(&state, -45, 60) : random_double(&state, -1074, 1023);
    double may_tie = ldexp(random_below(&state, 1 << random_below(&state, 30)), -random_below(&state, 30));
    check_format(value, FULL_PRECISION);
    check_format(value, DEFAULT_PRECISION);
    check_format(may_tie, 1 + random_below(&state, FULL_PRECISION));
  }
}

int main(void) {
  RUN(parses_edge_cases);
  RUN(parses_printed_doubles);
  RUN(parses_random_words);
  RUN(parses_ties_and_their_neighbours);
  RUN(formats_around_powers_of_ten);
  RUN(formats_random_doubles);
  return 0;
}
