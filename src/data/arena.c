#include "data/arena.h"

#include "base/integers.h"
#include "base/memory.h"
#include "base/memory_cap.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum {
  ALIGNMENT = 64,
  SLAB_BYTES = 64 << 20, /* its unused end is a hundredth of it, and only touched pages are resident */
  SLABS_IN_CAP = 128,    /* a cap on memory counts the untouched end of each thread's slab */
  TINY_BYTES = 256 << 10 /* faulting in this many small pages costs as much as clearing a huge one */
};

/* Occupies the first ALIGNMENT bytes of its memory. */
struct slab {
  struct slab *older;
  int64_t total_bytes; /* of this and those before it */
};

static bool add_slab(arena *storage, size_t wanted) {
  int64_t before = storage->newest ? storage->newest->total_bytes : 0;
  bool tiny = before + (int64_t)wanted < TINY_BYTES;
  int64_t bytes =
      greatest((int64_t)wanted + ALIGNMENT, tiny ? before : (int64_t)fmin(SLAB_BYTES, memory_cap() / SLABS_IN_CAP));
  struct slab *slab = allocate(bytes, 1);
  if (!slab) return false;
  *slab = (struct slab){storage->newest, before + bytes};
  *storage = (arena){.newest = slab, .next = (char *)slab + ALIGNMENT, .left = (size_t)bytes - ALIGNMENT};
  return true;
}

void *arena_take(arena *storage, size_t bytes) {
  size_t padded = (size_t)round_up((int64_t)bytes, ALIGNMENT);
  if (padded > storage->left && !add_slab(storage, padded)) return NULL;
  char *part = storage->next;
  storage->next += padded;
  storage->left -= padded;
  return part;
}

void arena_adopt(arena *to, arena *from) {
  struct slab **end = &to->newest;
  while (*end) end = &(*end)->older;
  *end = from->newest;
  *from = (arena){0};
}

void arena_release(arena *storage) {
  for (struct slab *slab = storage->newest, *older = NULL; slab; slab = older) {
    older = slab->older;
    free(slab);
  }
  *storage = (arena){0};
}
