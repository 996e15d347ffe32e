/* A matrix value in two 32-bit halves, so that one layout serves both precisions.
 *
 * The high half is the nearest float, and is all that float products read. The low half is the distance from there
 * to the double, in units of its last place, so the two give back the value as read, bit for bit.
 * Data beyond float's range are stored raw, as the double's own two words, and are multiplied in double only. */
#ifndef TREADLE_BACKEND_VALUES_H
#define TREADLE_BACKEND_VALUES_H

#include "base/integers.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
  float high;
  int32_t low;
} split_value;

PORTABLE int64_t bits_of(double value) {
  int64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

PORTABLE split_value value_split(double value, bool raw) {
  split_value halves;
  if (raw) {
    memcpy(&halves, &value, sizeof halves);
  } else {
    halves.high = (float)value;
    halves.low = (int32_t)(bits_of(value) - bits_of(halves.high));
  }
  return halves;
}

PORTABLE double value_join(float high, int32_t low, bool raw) {
  double value;
  if (raw) {
    split_value halves = {high, low};
    memcpy(&value, &halves, sizeof value);
  } else {
    int64_t bits = bits_of(high) + low;
    memcpy(&value, &bits, sizeof value);
  }
  return value;
}

#endif
