/* Memory that is taken in many parts and released at once. Taking it from a few large slabs puts it on huge pages,
 * and spares the system calls that would contend with CUDA's start for the lock on the address space. */
#ifndef TREADLE_DATA_ARENA_H
#define TREADLE_DATA_ARENA_H

#include <stddef.h>

/* Starts as all zeros. One thread at a time may use it. */
typedef struct {
  struct slab *newest;
  char *next;
  size_t left;
} arena;

/* Aligned to a cache line. NULL when memory runs out. */
void *arena_take(arena *storage, size_t bytes);

/* Hands all that `from` holds over to `to`, and leaves `from` empty. */
void arena_adopt(arena *to, arena *from);

void arena_release(arena *storage);

#endif
