/* The leading digit goes first, and is taken from the range that the keys really span. After a pass or two the parts
 * fit in cache, and keys that are already in order, such as those of a file's groups, are only read. */
#include "base/radix_sort.h"

#include "base/integers.h"

#include <stdbool.h>

enum {
  MOST_DIGIT_BITS = 10, /* a cache line for each bucket stays near the first cache */
  MOST_INSERTED = 32    /* up to here, insertion costs less than a pass over the buckets */
};

static void insert_in_order(keyed_row *items, int64_t count) {
  for (int64_t next = 1; next < count; next++) {
    keyed_row item = items[next];
    int64_t place = next;
    for (; place > 0 && items[place - 1].key > item.key; place--) items[place] = items[place - 1];
    items[place] = item;
  }
}

static bool already_in_order(const keyed_row *items, int64_t count) {
  for (int64_t i = 1; i < count; i++)
    if (items[i - 1].key > items[i].key) return false;
  return true;
}

/* A key's bucket is (key - lowest) >> shift. */
typedef struct {
  uint64_t lowest;
  int shift, buckets;
} leading_digit;

static int bit_length(uint64_t number) { return 64 - __builtin_clzll(number); }

/* The keys must not all be equal. */
static leading_digit find_leading_digit(const keyed_row *items, int64_t count) {
  uint64_t lowest = UINT64_MAX, highest = 0;
  for (int64_t i = 0; i < count; i++) {
    if (items[i].key < lowest) lowest = items[i].key;
    if (items[i].key > highest) highest = items[i].key;
  }
  int shift = (int)greatest(0, bit_length(highest - lowest) - least(MOST_DIGIT_BITS, bit_length((uint64_t)count)));
  return (leading_digit){lowest, shift, (int)((highest - lowest) >> shift) + 1};
}

static void sort_by_leading_digit(keyed_row *items, keyed_row *spare, int64_t count) {
  leading_digit digit = find_leading_digit(items, count);
  int64_t next[(1 << MOST_DIGIT_BITS) + 1];
  memset(next, 0, (size_t)(digit.buckets + 1) * sizeof *next);
  for (int64_t i = 0; i < count; i++) next[((items[i].key - digit.lowest) >> digit.shift) + 1]++;
  for (int bucket = 1; bucket < digit.buckets; bucket++) next[bucket] += next[bucket - 1];
  for (int64_t i = 0; i < count; i++) spare[next[(items[i].key - digit.lowest) >> digit.shift]++] = items[i];
  memcpy(items, spare, (size_t)count * sizeof *items);
  for (int64_t bucket = 0, first = 0; bucket < digit.buckets; first = next[bucket++])
    sort_keyed_rows(items + first, spare, next[bucket] - first);
}

void sort_keyed_rows(keyed_row *items, keyed_row *spare, int64_t count) {
  if (count <= MOST_INSERTED)
    insert_in_order(items, count);
  else if (!already_in_order(items, count))
    sort_by_leading_digit(items, spare, count);
}
