/* Host memory that the card can read by itself. */
#ifndef TREADLE_BACKEND_CUDA_PINNED_H
#define TREADLE_BACKEND_CUDA_PINNED_H

#include <stdint.h>

typedef struct {
  char *data; /* NULL if there is none */
  int64_t bytes;
} pinned_memory;

/* Ordinary memory, until it is locked. Much of it is best written first, by many threads. */
pinned_memory pinned_map(int64_t bytes);

/* Where the system refuses this, copies are only slower. */
void pinned_lock(const pinned_memory *memory);

/* No copy may still be using it. */
void pinned_release(pinned_memory *memory);

#endif
