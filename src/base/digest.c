#include "base/digest.h"

#include <endian.h>
#include <stdbool.h>
#include <string.h>

enum { ROUNDS = 12 };

/* The fractions of the square roots of the first eight primes. */
static const uint64_t INITIAL[8] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
                                    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

/* The order in which each round takes the block's words, a hexadecimal digit a word. */
static const uint64_t SCHEDULE[10] = {0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8,
                                      0x905724afe1bc683d, 0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a,
                                      0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};

static uint64_t rotate_right(uint64_t word, int bits) { return word >> bits | word << (64 - bits); }

static void mix(uint64_t *a, uint64_t *b, uint64_t *c, uint64_t *d, uint64_t first, uint64_t second) {
  *a += *b + first, *d = rotate_right(*d ^ *a, 32);
  *c += *d, *b = rotate_right(*b ^ *c, 24);
  *a += *b + second, *d = rotate_right(*d ^ *a, 16);
  *c += *d, *b = rotate_right(*b ^ *c, 63);
}

static void compress(digester *running, bool is_last) {
  uint64_t words[16], work[16];
  memcpy(words, running->block, sizeof words);
  memcpy(work, running->state, sizeof running->state);
  memcpy(work + 8, INITIAL, sizeof INITIAL);
  running->length += running->filled;
  running->filled = 0;
  work[12] ^= running->length;
  if (is_last) work[14] = ~work[14];
  for (int round = 0; round < ROUNDS; round++) {
    uint64_t order = SCHEDULE[round % 10];
    /* The four columns of a square, then its four diagonals. */
    for (int slant = 0; slant < 2; slant++)
      for (int i = 0; i < 4; i++, order <<= 8)
        mix(&work[i], &work[4 + (i + slant) % 4], &work[8 + (i + 2 * slant) % 4], &work[12 + (i + 3 * slant) % 4],
            le64toh(words[order >> 60]), le64toh(words[order >> 56 & 15]));
  }
  for (int i = 0; i < 8; i++) running->state[i] ^= work[i] ^ work[i + 8];
}

digester digest_start(void) {
  digester running = {.length = 0};
  memcpy(running.state, INITIAL, sizeof INITIAL);
  running.state[0] ^= 0x01010000 | sizeof(digest); /* sequential, and without a key */
  return running;
}

void digest_add(digester *running, const void *bytes, size_t count) {
  for (size_t done = 0; done < count;) {
    if (running->filled == sizeof running->block) compress(running, false);
    size_t room = sizeof running->block - running->filled, taken = count - done < room ? count - done : room;
    memcpy(running->block + running->filled, (const char *)bytes + done, taken);
    running->filled += taken;
    done += taken;
  }
}

void digest_add_text(digester *running, const char *text) { digest_add(running, text, strlen(text) + 1); }

digest digest_finish(digester *running) {
  memset(running->block + running->filled, 0, sizeof running->block - running->filled);
  compress(running, true);
  digest result;
  for (size_t i = 0; i < sizeof result.bytes; i++)
    result.bytes[i] = (unsigned char)(running->state[i / 8] >> i % 8 * 8);
  return result;
}
