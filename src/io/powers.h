/* The powers that conversion between binary and decimal needs: all that their types hold exactly. */
#ifndef TREADLE_IO_POWERS_H
#define TREADLE_IO_POWERS_H

#include <stdint.h>

__extension__ typedef unsigned __int128 uint128;

enum { MOST_TENS = 19, MOST_FIVES = 27, MOST_DOUBLE_TENS = 22 };

extern const uint64_t POWERS_OF_TEN[MOST_TENS + 1];
extern const uint64_t POWERS_OF_FIVE[MOST_FIVES + 1];
extern const double DOUBLE_POWERS_OF_TEN[MOST_DOUBLE_TENS + 1];

/* A double is (-1)^sign * 1.fraction * 2^(exponent - EXPONENT_BIAS). */
enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023 };

#endif
