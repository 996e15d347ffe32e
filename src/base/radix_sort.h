/* A stable sort of rows by 64-bit keys, on one thread. */
#ifndef TREADLE_BASE_RADIX_SORT_H
#define TREADLE_BASE_RADIX_SORT_H

#include <stdint.h>
#include <string.h>

typedef struct {
  uint64_t key;
  int64_t row;
} keyed_row;

/* A key that rises with the number, and is the same for both zeros. */
static inline uint64_t rising_key(double number) {
  const uint64_t sign = UINT64_C(1) << 63;
  uint64_t bits = 0;
  number += 0.0;
  memcpy(&bits, &number, sizeof bits);
  return bits & sign ? ~bits : bits | sign;
}

/* Leaves `items` in rising order of key. `spare` has room for as many. */
void sort_keyed_rows(keyed_row *items, keyed_row *spare, int64_t count);

#endif
