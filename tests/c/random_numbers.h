/* More kinds of random numbers, the same on every run. */
#ifndef TREADLE_TESTS_RANDOM_NUMBERS_H
#define TREADLE_TESTS_RANDOM_NUMBERS_H

#include "files.h"

/* Between 0 and 1, and neither of them. */
static inline double random_share(uint64_t *state) { return ((double)(random_bits(state) >> 12) + 0.5) / 0x1p52; }

static inline int64_t random_index(uint64_t *state, int64_t bound) {
  return (int64_t)(random_share(state) * (double)bound);
}

/* Of either sign, over this many orders of magnitude: an error in a small sum cannot hide behind a large one. */
static inline double random_spread(uint64_t *state, int orders) {
  return random_double(state, -orders * 5 / 3, orders * 5 / 3);
}

#endif
