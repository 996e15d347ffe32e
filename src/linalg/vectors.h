/* Making blocks of vectors on a back end, and moving their columns to and from the host. */
#ifndef TREADLE_LINALG_VECTORS_H
#define TREADLE_LINALG_VECTORS_H

#include "backend/backend.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* One block of a group. */
typedef struct {
  vectors *block;
  int64_t length;
  int width;
} vectors_request;

/* Makes `count` zeroed blocks in one allocation, since a GPU charges for each. Release `memory` to free them all. */
treadle_status vectors_create(backend *owner, number_type type, const vectors_request *requests, int count,
                              void **memory);
void vectors_release(backend *owner, void **memory);

/* The host's array has the block's type. */
treadle_status vectors_upload(backend *owner, vectors to, int column, const void *from, int64_t length);
treadle_status vectors_download(backend *owner, void *to, vectors from, int column, int64_t length);

static inline void column_set_add(column_set *set, int column) { set->member[set->count++] = column; }

static inline column_set column_set_first(int count) {
  column_set set = {0};
  while (set.count < count) column_set_add(&set, set.count);
  return set;
}

#endif
