/* The texts lie end to end, and a hash table with linear probing finds the first of each. */
#include "data/names.h"

#include <stdlib.h>
#include <string.h>

enum {
  FIRST_CAPACITY = 4, /* most lists are a few classes or categories */
  SLOTS_A_NAME = 2    /* keeps the table at most half full */
};

struct name_store {
  char *text;
  int64_t text_capacity;
  int64_t capacity; /* of names; a power of two */
  int64_t *slots;   /* a name's number plus 1, or 0 */
  int64_t starts[]; /* in `text`, for each name and for the next to come; the slots follow them */
};

static uint64_t mix(uint64_t state, uint64_t word) {
  const uint64_t GOLDEN_RATIO = 0x9E3779B97F4A7C15;
  __extension__ const unsigned __int128 product = (unsigned __int128)(state ^ word) * GOLDEN_RATIO;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* The store's address is the seed, so that no file can be written whose names all collide. No result depends on it. */
static uint64_t hash(const struct name_store *store, const char *text, int64_t length) {
  uint64_t state = mix((uintptr_t)store, (uint64_t)length), word = 0;
  for (; length >= (int64_t)sizeof word; text += sizeof word, length -= (int64_t)sizeof word) {
    memcpy(&word, text, sizeof word);
    state = mix(state, word);
  }
  for (word = 0; length > 0; length--) word = word << 8 | (unsigned char)*text++;
  return mix(state, word);
}

static int64_t length_of(const struct name_store *store, int64_t number) {
  return store->starts[number + 1] - store->starts[number] - 1;
}

/* The slot that holds this text, or else the empty one where it belongs. */
static int64_t *slot_for(const struct name_store *store, const char *text, int64_t length) {
  const uint64_t mask = (uint64_t)(SLOTS_A_NAME * store->capacity - 1);
  for (uint64_t at = hash(store, text, length);; at++) {
    int64_t *slot = &store->slots[at & mask], number = *slot - 1;
    if (number < 0) return slot;
    if (length_of(store, number) == length && memcmp(store->text + store->starts[number], text, (size_t)length) == 0)
      return slot;
  }
}

static void index_name(struct name_store *store, int64_t number) {
  int64_t *slot = slot_for(store, store->text + store->starts[number], length_of(store, number));
  if (!*slot) *slot = number + 1;
}

static bool reserve_name(name_list *names) {
  struct name_store *old = names->store;
  if (old && names->count < old->capacity) return true;
  const int64_t capacity = old ? 2 * old->capacity : FIRST_CAPACITY;
  struct name_store *store = calloc(1, sizeof *store + (size_t)((1 + SLOTS_A_NAME) * capacity + 1) * sizeof(int64_t));
  if (!store) return false;
  if (old) memcpy(store, old, sizeof *old + (size_t)(names->count + 1) * sizeof(int64_t));
  store->capacity = capacity;
  store->slots = store->starts + capacity + 1;
  for (int64_t number = 0; old && number < names->count; number++) index_name(store, number);
  free(old);
  names->store = store;
  return true;
}

static bool reserve_text(struct name_store *store, int64_t bytes) {
  if (store->text && bytes <= store->text_capacity) return true;
  char *text = realloc(store->text, (size_t)(2 * bytes));
  if (!text) return false;
  store->text = text;
  store->text_capacity = 2 * bytes;
  return true;
}

int64_t names_find(const name_list *names, const char *text, int64_t length) {
  return names->count == 0 ? -1 : *slot_for(names->store, text, length) - 1;
}

bool names_append(name_list *names, const char *text, int64_t length) {
  if (!reserve_name(names)) return false;
  struct name_store *store = names->store;
  const int64_t start = store->starts[names->count], end = start + length + 1;
  if (!reserve_text(store, end)) return false;
  memcpy(store->text + start, text, (size_t)length);
  store->text[end - 1] = '\0';
  store->starts[names->count + 1] = end;
  index_name(store, names->count++);
  return true;
}

int64_t names_include(name_list *names, const char *text, int64_t length) {
  const int64_t number = names_find(names, text, length);
  return number >= 0 || !names_append(names, text, length) ? number : names->count - 1;
}

const char *names_at(const name_list *names, int64_t number) {
  return names->store->text + names->store->starts[number];
}

void names_release(name_list *names) {
  if (names->store) free(names->store->text);
  free(names->store);
  *names = (name_list){0};
}
