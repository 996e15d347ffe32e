/* Open addressing, in a table that is at most half full. */
#include "base/integer_set.h"

#include "base/memory.h"

#include <stdlib.h>

enum { FIRST_SLOTS = 1024 };

#define OCCUPIED (UINT64_C(1) << 32)
#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15) /* of 2^64: it spreads numbers that rise in even steps */

/* The slot that holds the key, or the empty one where it belongs. */
static uint64_t *slot_for(uint64_t *slots, int64_t slot_count, uint64_t key) {
  uint64_t slot = key * GOLDEN_RATIO >> (64 - __builtin_ctzll((uint64_t)slot_count));
  while (slots[slot] && slots[slot] != key) slot = (slot + 1) & (uint64_t)(slot_count - 1);
  return &slots[slot];
}

static bool grow(integer_set *set) {
  int64_t slot_count = set->slots ? 2 * set->slot_count : FIRST_SLOTS;
  uint64_t *slots = allocate_zeroed(slot_count, sizeof *slots);
  if (!slots) return false;
  for (int64_t i = 0; set->slots && i < set->slot_count; i++)
    if (set->slots[i]) *slot_for(slots, slot_count, set->slots[i]) = set->slots[i];
  free(set->slots);
  set->slots = slots;
  set->slot_count = slot_count;
  return true;
}

bool integer_set_add(integer_set *set, int32_t number) {
  if ((!set->slots || 2 * set->count >= set->slot_count) && !grow(set)) return false;
  uint64_t key = OCCUPIED | (uint32_t)number, *slot = slot_for(set->slots, set->slot_count, key);
  set->count += *slot == 0;
  *slot = key;
  return true;
}

static int compare_members(const void *first, const void *second) {
  int32_t a = *(const int32_t *)first, b = *(const int32_t *)second;
  return (a > b) - (a < b);
}

void integer_set_list(const integer_set *set, int32_t *members) {
  for (int64_t i = 0, listed = 0; i < set->slot_count; i++)
    if (set->slots[i]) members[listed++] = (int32_t)(uint32_t)set->slots[i];
  qsort(members, (size_t)set->count, sizeof *members, compare_members);
}
