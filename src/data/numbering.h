/* A few of very many features, as hashing gives them, numbered from 0 in their own order. */
#ifndef TREADLE_DATA_NUMBERING_H
#define TREADLE_DATA_NUMBERING_H

#include <stdbool.h>
#include <stdint.h>

/* Features are numbered where at most one in this many is in use. Above that, finding a feature's place costs more than
 * the empty ones do. */
enum { SPAN_PER_USED_FEATURE = 16 };

/* Zeros stand for none. */
typedef struct {
  int64_t span;      /* all features, in use or not */
  int64_t count;     /* of those in use */
  int32_t *features; /* those, rising */
  int32_t *first;    /* for each bucket of 2^shift features, and one more: how many come before it */
  int shift;
} feature_numbering;

/* Makes room for the features. The caller fills them in, and then indexes them. Both give false when memory runs out;
 * release the numbering after a failure too. */
bool numbering_create(int64_t span, int64_t count, feature_numbering *numbering);
bool numbering_index(feature_numbering *numbering);
void numbering_release(feature_numbering *numbering);

/* How many of those in use come before a feature of the span. */
static inline int32_t numbering_rank(const feature_numbering *numbering, int64_t feature) {
  const int32_t *bucket = numbering->first + (feature >> numbering->shift);
  int32_t low = bucket[0], high = bucket[1];
  while (low < high) {
    int32_t middle = low + (high - low) / 2;
    if (numbering->features[middle] < feature)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* A feature's number; `count` for one that is not in use, or not in the span. */
static inline int32_t numbering_place(const feature_numbering *numbering, int32_t feature) {
  int32_t absent = (int32_t)numbering->count;
  if (feature < 0 || feature >= numbering->span) return absent;
  int32_t rank = numbering_rank(numbering, feature);
  return rank < absent && numbering->features[rank] == feature ? rank : absent;
}

/* The same for many, and faster: it takes them in batches, whose misses of the cache overlap. */
enum { PLACE_BATCH = 64 };
void numbering_place_all(const feature_numbering *numbering, int64_t count, const int32_t *features, int32_t *places);

#endif
