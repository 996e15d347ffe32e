/* What zip and tar archives have in common. */
#ifndef TREADLE_IO_UNPACK_MEMBERS_H
#define TREADLE_IO_UNPACK_MEMBERS_H

#include "io/signature.h"

/* Whether a path is that of a folder, or of what macOS adds beside a file. */
static inline bool member_is_clutter(const char *path, int64_t length) {
  const char *slash = memrchr(path, '/', (size_t)length), *name = slash ? slash + 1 : path;
  length -= name - path;
  return length == 0 || STARTS_WITH(name, length, "._") || STARTS_WITH(name, length, ".DS_Store");
}

#endif
