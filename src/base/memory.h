/* Host memory. Release all of it with free(). Any thread may call these. */
#ifndef TREADLE_BASE_MEMORY_H
#define TREADLE_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

/* `count` items aligned to a cache line, on huge pages when there are many. NULL only on failure or overflow. */
void *allocate(int64_t count, size_t item_bytes);

/* Likewise, but zeroed and with malloc's alignment. Pages that are never touched cost nothing. */
void *allocate_zeroed(int64_t count, size_t item_bytes);

/* The bytes that could be taken without swapping or passing a cap or the cgroup's limit; infinite if that is unknown.
 */
double memory_available(void);

/* Copies between two versions of a public struct that starts with its size, as far as both reach.
 * `to` keeps its own size. Does nothing if either is NULL. */
void copy_versioned(void *to, const void *from);

#endif
