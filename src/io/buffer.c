#include "io/buffer.h"

#include <stdlib.h>

bool buffer_grow(buffer *run, int64_t capacity) {
  capacity += capacity / 2 + 1; /* the next piece may be a little longer, and untouched pages cost nothing */
  char *bytes = realloc(run->bytes, (size_t)capacity);
  if (!bytes) return false;
  run->bytes = bytes;
  run->capacity = capacity;
  return true;
}

void buffer_release(buffer *run) {
  free(run->bytes);
  *run = (buffer){0};
}
