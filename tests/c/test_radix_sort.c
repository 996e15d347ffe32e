/* The radix sort, against qsort. */
#include "base/radix_sort.h"
#include "files.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ITEMS = 20000 };

static int by_key_then_row(const void *left, const void *right) {
  const keyed_row *a = left, *b = right;
  if (a->key != b->key) return a->key < b->key ? -1 : 1;
  return a->row < b->row ? -1 : 1;
}

static uint64_t any_key(uint64_t *state) { return random_bits(state); }
static uint64_t tied_key(uint64_t *state) { return UINT64_MAX - (uint64_t)random_below(state, 3); }
static uint64_t skewed_key(uint64_t *state) { return UINT64_MAX >> random_below(state, 64); }
static uint64_t key_of_score(uint64_t *state) { return rising_key(random_double(state, -3, 3)); }

static void check_sort(uint64_t (*draw)(uint64_t *state), int count) {
  static keyed_row items[MOST_ITEMS], spare[MOST_ITEMS], expected[MOST_ITEMS];
  uint64_t state = 1;
  for (int i = 0; i < count; i++) items[i] = expected[i] = (keyed_row){draw(&state), i};
  qsort(expected, (size_t)count, sizeof *expected, by_key_then_row);
  sort_keyed_rows(items, spare, count);
  for (int i = 0; i < count; i++) CHECK(items[i].key == expected[i].key && items[i].row == expected[i].row);
}

static void sorts_stably(void) {
  const int counts[] = {0, 1, 32, 33, 1000, MOST_ITEMS};
  for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
    check_sort(any_key, counts[i]);
    check_sort(tied_key, counts[i]);
    check_sort(skewed_key, counts[i]);
    check_sort(key_of_score, counts[i]);
  }
}

static void keys_rise_with_numbers(void) {
  const double rising[] = {-INFINITY, -2, -1, -5e-324, 0, 5e-324, 1, 2, INFINITY};
  for (size_t i = 1; i < sizeof rising / sizeof *rising; i++) CHECK(rising_key(rising[i - 1]) < rising_key(rising[i]));
  CHECK(rising_key(-0.0) == rising_key(0.0));
}

int main(void) {
  RUN(sorts_stably);
  RUN(keys_rise_with_numbers);
  return 0;
}
