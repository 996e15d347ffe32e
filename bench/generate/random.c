/* The permutation is the one that GNU C++ gives for std::shuffle with std::mt19937, so other programs can repeat it. */
#include "random.h"

enum { TWISTER_WORDS = 624, TWISTER_OFFSET = 397 };

/* Matsumoto and Nishimura's MT19937, renewed a word at a time. */
typedef struct twister {
  uint32_t words[TWISTER_WORDS];
  int position;
} twister;

static twister twister_seeded(uint32_t seed) {
  twister state = {.words = {seed}};
  for (uint32_t i = 1; i < TWISTER_WORDS; i++)
    state.words[i] = 1812433253U * (state.words[i - 1] ^ (state.words[i - 1] >> 30)) + i;
  return state;
}

static uint32_t twister_next(twister *state) {
  const int here = state->position, next = (here + 1) % TWISTER_WORDS;
  const uint32_t joined = (state->words[here] & 0x80000000U) | (state->words[next] & 0x7fffffffU);
  uint32_t bits = state->words[(here + TWISTER_OFFSET) % TWISTER_WORDS] ^ (joined >> 1) ^ ((joined & 1) * 0x9908b0dfU);
  state->words[here] = bits;
  state->position = next;
  bits ^= bits >> 11;
  bits ^= (bits << 7) & 0x9d2c5680U;
  bits ^= (bits << 15) & 0xefc60000U;
  return bits ^ (bits >> 18);
}

/* Lemire's multiply-and-reject, which has no bias. */
static uint32_t draw_below(twister *state, uint32_t bound) {
  for (;;) {
    const uint64_t product = (uint64_t)twister_next(state) * bound;
    if ((uint32_t)product >= -bound % bound) return (uint32_t)(product >> 32);
  }
}

/* One step of Fisher and Yates's shuffle, inside out. */
static void insert(int32_t *order, uint32_t item, uint32_t place) {
  order[item] = order[place];
  order[place] = (int32_t)item;
}

void random_permutation(uint32_t seed, uint32_t count, int32_t *order) {
  twister state = twister_seeded(seed);
  /* One draw places two items when it has the bits for both. */
  const uint32_t first_pair = count > UINT16_MAX ? count : 2 - count % 2;
  order[0] = 0;
  for (uint32_t item = 1; item < first_pair; item++) insert(order, item, draw_below(&state, item + 1));
  for (uint32_t item = first_pair; item < count; item += 2) {
    const uint32_t places = draw_below(&state, (item + 1) * (item + 2));
    insert(order, item, places / (item + 2));
    insert(order, item + 1, places % (item + 2));
  }
}
