/* A growing run of bytes, reused from one piece of a file to the next. */
#ifndef TREADLE_IO_BUFFER_H
#define TREADLE_IO_BUFFER_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Starts as all zeros. */
typedef struct {
  char *bytes; /* with malloc's alignment */
  int64_t length;
  int64_t capacity;
} buffer;

bool buffer_grow(buffer *run, int64_t capacity);
void buffer_release(buffer *run);

/* Makes room for `more` bytes after the length. This and buffer_append() give false when memory runs out. */
static inline bool buffer_reserve(buffer *run, int64_t more) {
  return (run->bytes && run->length + more <= run->capacity) || buffer_grow(run, run->length + more);
}

static inline char *buffer_end(const buffer *run) { return run->bytes + run->length; }

static inline bool buffer_append(buffer *run, const void *bytes, int64_t count) {
  if (!buffer_reserve(run, count)) return false;
  memcpy(buffer_end(run), bytes, (size_t)count);
  run->length += count;
  return true;
}

#endif
