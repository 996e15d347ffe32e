#include "data/numbering.h"

#include "base/integers.h"
#include "base/memory.h"

#include <stdlib.h>

/* At most, and over half as many at least: most hashed features then have a bucket to themselves. */
enum { BUCKETS_PER_FEATURE = 4 };

bool numbering_create(int64_t span, int64_t count, feature_numbering *numbering) {
  *numbering = (feature_numbering){.span = span, .count = count, .features = allocate(count, sizeof(int32_t))};
  return numbering->features != NULL;
}

bool numbering_index(feature_numbering *numbering) {
  while (numbering->span >> numbering->shift > BUCKETS_PER_FEATURE * numbering->count) numbering->shift++;
  int64_t buckets = (numbering->span >> numbering->shift) + 1;
  numbering->first = allocate_zeroed(buckets + 1, sizeof *numbering->first);
  if (!numbering->first) return false;
  for (int64_t i = 0; i < numbering->count; i++)
    numbering->first[((int64_t)numbering->features[i] >> numbering->shift) + 1]++;
  for (int64_t bucket = 0; bucket < buckets; bucket++) numbering->first[bucket + 1] += numbering->first[bucket];
  return true;
}

void numbering_release(feature_numbering *numbering) {
  free(numbering->features);
  free(numbering->first);
  *numbering = (feature_numbering){0};
}

void numbering_place_all(const feature_numbering *numbering, int64_t count, const int32_t *features, int32_t *places) {
  for (int64_t first = 0; first < count; first += PLACE_BATCH) {
    int64_t end = least(count, first + PLACE_BATCH);
    for (int64_t i = first; i < end; i++) {
      int64_t bucket = least((uint32_t)features[i], numbering->span) >> numbering->shift;
      __builtin_prefetch(numbering->features + numbering->first[bucket]);
    }
    for (int64_t i = first; i < end; i++) places[i] = numbering_place(numbering, features[i]);
  }
}
