/* The decoders of compressed formats, behind one interface. Each loads its library on first use. */
#ifndef TREADLE_IO_UNPACK_CODEC_H
#define TREADLE_IO_UNPACK_CODEC_H

#include "io/unpack/stream.h"

/* A step advances both, and is given at most MOST_STEP_BYTES of each. */
typedef struct {
  char *in, *out;
  size_t in_left, out_left;
} codec_window;

enum { MOST_STEP_BYTES = 1 << 30 }; /* zlib and bzip2 count in 32 bits */

typedef enum {
  CODEC_GOES_ON,
  CODEC_ENDED, /* a member has, and its checksum is right */
  CODEC_DAMAGED,
  CODEC_UNKNOWN_FEATURE,
  CODEC_OVER_LIMIT,
  CODEC_NO_MEMORY,
  CODEC_NO_LIBRARY
} codec_result;

typedef struct {
  const char *name;
  const char *library, *headers; /* what to install: the shared object, and Debian's package for building */
  bool allows_padding;           /* with zero bytes after a member */
  int64_t search_bytes;          /* see byte_stream: a few seconds' worth, or less if damage shows at once */
  size_t state_bytes;
  /* Called for each member, at first on zeros. NULL if the build lacked the library's headers. */
  codec_result (*start)(void *state, int64_t most_window_bytes);
  codec_result (*step)(void *state, codec_window *window);
  void (*stop)(void *state); /* even if it never started */
} codec;

extern const codec GZIP_CODEC, DEFLATE_CODEC, BZIP2_CODEC, XZ_CODEC, ZSTD_CODEC;

static inline void window_advance(codec_window *window, size_t in_left, size_t out_left) {
  window->in += window->in_left - in_left;
  window->out += window->out_left - out_left;
  window->in_left = in_left;
  window->out_left = out_left;
}

/* zlib's CRC-32, which zip archives use whatever their method. NULL without zlib. */
typedef unsigned long crc_function(unsigned long crc, const unsigned char *bytes, unsigned count);
crc_function *load_crc(void);

/* The codec of a file that starts so, or NULL. */
const codec *codec_for(const char *head, int64_t length);

/* Says why the codec has no library. */
int codec_refuse_missing(byte_stream *stream, const codec *format);

/* Decodes `*top`, of which `head` has been read: see stream_push(). */
int decoder_push(byte_stream **top, const codec *format, buffer *head);

#endif
