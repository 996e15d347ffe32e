/* gzip, and the bare deflate of zip archives, by zlib. */
#include "io/unpack/codec.h"

#include "base/library.h"

#define ZLIB_FILE "libz.so.1"
#define ZLIB_FACTS .library = ZLIB_FILE, .headers = "zlib1g-dev", .search_bytes = 1 << 30

#ifdef TREADLE_HAS_ZLIB

#include <zlib.h>

enum { GZIP_WRAPPER = 16 }; /* added to the window's bits */

typedef struct {
  LIBRARY_FUNCTION(inflateInit2_);
  LIBRARY_FUNCTION(inflateReset);
  LIBRARY_FUNCTION(inflate);
  LIBRARY_FUNCTION(inflateEnd);
  z_stream stream;
} inflater;

static codec_result result_of(int code) {
  if (code == Z_OK || code == Z_BUF_ERROR) return CODEC_GOES_ON;
  if (code == Z_STREAM_END) return CODEC_ENDED;
  return code == Z_MEM_ERROR ? CODEC_NO_MEMORY : CODEC_DAMAGED;
}

static codec_result start(inflater *self, int window_bits) {
  if (self->stream.state) return result_of(self->inflateReset(&self->stream));
  const library_symbol symbols[] = {LIBRARY_SYMBOL(self, inflateInit2_),
                                    LIBRARY_SYMBOL(self, inflateReset),
                                    LIBRARY_SYMBOL(self, inflate),
                                    LIBRARY_SYMBOL(self, inflateEnd),
                                    {0}};
  if (!library_load(ZLIB_FILE, symbols)) return CODEC_NO_LIBRARY;
  return result_of(self->inflateInit2_(&self->stream, window_bits, ZLIB_VERSION, sizeof self->stream));
}

static codec_result start_gzip(void *state, int64_t most_window_bytes) {
  (void)most_window_bytes;
  return start(state, MAX_WBITS + GZIP_WRAPPER);
}

static codec_result start_deflate(void *state, int64_t most_window_bytes) {
  (void)most_window_bytes;
  return start(state, -MAX_WBITS);
}

static codec_result step(void *state, codec_window *window) {
  inflater *self = state;
  self->stream.next_in = (Bytef *)window->in;
  self->stream.avail_in = (uInt)window->in_left;
  self->stream.next_out = (Bytef *)window->out;
  self->stream.avail_out = (uInt)window->out_left;
  int code = self->inflate(&self->stream, Z_NO_FLUSH);
  window_advance(window, self->stream.avail_in, self->stream.avail_out);
  return result_of(code);
}

static void stop(void *state) {
  inflater *self = state;
  if (self->stream.state) self->inflateEnd(&self->stream);
}

#define ZLIB_STEPS(starter) .state_bytes = sizeof(inflater), .start = (starter), .step = step, .stop = stop
#else
#define ZLIB_STEPS(starter)
#endif

const codec GZIP_CODEC = {.name = "gzip", .allows_padding = true, ZLIB_FACTS, ZLIB_STEPS(start_gzip)};
const codec DEFLATE_CODEC = {.name = "zip", ZLIB_FACTS, ZLIB_STEPS(start_deflate)};

crc_function *load_crc(void) {
  crc_function *crc = NULL;
  if (DEFLATE_CODEC.start) library_load(ZLIB_FILE, (library_symbol[]){{"crc32", &crc}, {0}});
  return crc;
}
