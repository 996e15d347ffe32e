/* The one file in a tar archive. */
#ifndef TREADLE_IO_UNPACK_TAR_H
#define TREADLE_IO_UNPACK_TAR_H

#include "io/unpack/stream.h"

bool tar_starts(const char *head, int64_t length);

/* See stream_push(). A second file is a fault, which shows when the first ends. */
int tar_push(byte_stream **top, buffer *head);

#endif
