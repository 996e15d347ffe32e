/* BLAKE2b-256, for names that must differ whenever the things that they name do. */
#ifndef TREADLE_BASE_DIGEST_H
#define TREADLE_BASE_DIGEST_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  unsigned char bytes[32];
} digest;

typedef struct {
  uint64_t state[8], length;
  unsigned char block[128];
  size_t filled;
} digester;

digester digest_start(void);
void digest_add(digester *running, const void *bytes, size_t count);

/* With its terminator, so that "a", "bc" differs from "ab", "c". */
void digest_add_text(digester *running, const char *text);

digest digest_finish(digester *running);

#endif
