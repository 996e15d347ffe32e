/* Bytes kept between runs, under a digest of all that went into them. Nothing here fails: an entry that is missing,
 * damaged or another user's is a miss, and one that cannot be written is dropped.
 *
 * The folder is TREADLE_CACHE_DIR, which turns the cache off if it is empty; or else `treadle` in XDG_CACHE_HOME or
 * ~/.cache. */
#ifndef TREADLE_IO_DISK_CACHE_H
#define TREADLE_IO_DISK_CACHE_H

#include "base/digest.h"

/* Past either limit, the entries that have gone unused for longest are removed. */
enum { CACHE_MOST_BYTES = 64 << 20, CACHE_MOST_ENTRIES = 1024 };

/* NULL for a miss; otherwise to be released with free(). */
void *cache_read(const digest *key, size_t *count);

void cache_write(const digest *key, const void *bytes, size_t count);

#endif
