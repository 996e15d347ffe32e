/* A zip archive that is whole in memory, since its directory comes last. */
#ifndef TREADLE_IO_UNPACK_ZIP_H
#define TREADLE_IO_UNPACK_ZIP_H

#include "io/unpack/stream.h"

typedef struct {
  const char *name; /* in the archive, without a NUL */
  int name_length, method;
  bool is_encrypted;
  uint32_t crc;
  const char *packed;
  int64_t packed_bytes, bytes;
} zip_member;

bool zip_starts(const char *head, int64_t length);

/* Adds a zip_member to `members` for each file. Returns 0, ENOMEM, or EINVAL if the archive is cut short or damaged. */
int zip_list(const buffer *archive, buffer *members);

/* Puts a member's bytes on top of `*top`, which may be NULL and is not read. The stream takes over `owned`, which is
 * the archive, or else empty if that outlives the stream. */
int zip_push(byte_stream **top, const zip_member *member, buffer *owned);

#endif
