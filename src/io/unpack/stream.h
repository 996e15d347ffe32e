/* Bytes that are read in sequence. Streams stack: a .tar.gz is a tar's member, over a decoder, over a descriptor.
 * One thread at a time may read. Functions leave the context alone, and return 0, an errno value or STREAM_FAULT. */
#ifndef TREADLE_IO_UNPACK_STREAM_H
#define TREADLE_IO_UNPACK_STREAM_H

#include "base/context.h"
#include "io/buffer.h"

#include <stdatomic.h>

enum { STREAM_FAULT = -2, STREAM_FAULT_BYTES = 384 };

/* The first member of each kind of stream. */
typedef struct byte_stream byte_stream;
struct byte_stream {
  int (*read)(byte_stream *stream, char *to, int64_t bytes, int64_t *got);
  void (*release)(byte_stream *stream); /* may be NULL */
  byte_stream *inner;                   /* which this one reads, and owns */
  buffer held;                          /* bytes of `inner`; those from `held_from` on are not yet used */
  int64_t held_from;
  int64_t search_bytes; /* how far it is worth reading on for a checksum, to explain bad text; 0 if there is none */
  int error;            /* which every later read repeats */
  char fault[STREAM_FAULT_BYTES];
};

/* `got` is 0 at the end only, and by then every checksum has been checked. After ECANCELED, reading may go on. */
int stream_read(byte_stream *stream, char *to, int64_t bytes, int64_t *got);

/* What STREAM_FAULT stood for, as in "the gzip archive is cut short". */
const char *stream_fault(const byte_stream *stream);

void stream_close(byte_stream *stream);

/* Reads a descriptor, which stays the caller's. A wait for a silent pipe ends with ECANCELED once `abandoned` is set
 * or, on the thread that opened the stream, once the progress callback says so. NULL when memory runs out. */
byte_stream *descriptor_stream(treadle_context *context, int descriptor, bool may_stall, const atomic_bool *abandoned);

/* For the kinds of stream */

/* Puts a zeroed stream of `size` bytes on top of `*top`. It takes over `head`, the bytes already read from there. */
void *stream_push(byte_stream **top, size_t size, buffer *head);

/* Reads on until `bytes` are held, or the inner stream ends. */
int stream_hold(byte_stream *stream, int64_t bytes);

static inline int64_t stream_held_bytes(const byte_stream *stream) { return stream->held.length - stream->held_from; }
static inline char *stream_held(const byte_stream *stream) { return stream->held.bytes + stream->held_from; }

/* Returns STREAM_FAULT. */
int stream_refuse(byte_stream *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
