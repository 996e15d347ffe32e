/* bzip2, by libbz2. It needs under 4 MB whatever the file, and checks each block of 900 KB. */
#include "io/unpack/codec.h"

#ifdef TREADLE_HAS_BZIP2

#include "base/library.h"

#include <bzlib.h>

typedef struct {
  LIBRARY_FUNCTION(BZ2_bzDecompressInit);
  LIBRARY_FUNCTION(BZ2_bzDecompress);
  LIBRARY_FUNCTION(BZ2_bzDecompressEnd);
  bz_stream stream;
} bzip2_state;

static codec_result result_of(int code) {
  if (code == BZ_OK) return CODEC_GOES_ON;
  if (code == BZ_STREAM_END) return CODEC_ENDED;
  return code == BZ_MEM_ERROR ? CODEC_NO_MEMORY : CODEC_DAMAGED;
}

static void stop(void *state) {
  bzip2_state *self = state;
  if (self->stream.state) self->BZ2_bzDecompressEnd(&self->stream);
}

static codec_result start(void *state, int64_t most_window_bytes) {
  (void)most_window_bytes;
  bzip2_state *self = state;
  const library_symbol symbols[] = {LIBRARY_SYMBOL(self, BZ2_bzDecompressInit),
                                    LIBRARY_SYMBOL(self, BZ2_bzDecompress),
                                    LIBRARY_SYMBOL(self, BZ2_bzDecompressEnd),
                                    {0}};
  if (!self->stream.state && !library_load(BZIP2_CODEC.library, symbols)) return CODEC_NO_LIBRARY;
  stop(self);
  return result_of(self->BZ2_bzDecompressInit(&self->stream, 0, 0));
}

static codec_result step(void *state, codec_window *window) {
  bzip2_state *self = state;
  bz_stream *stream = &self->stream;
  stream->next_in = window->in;
  stream->avail_in = (unsigned)window->in_left;
  stream->next_out = window->out;
  stream->avail_out = (unsigned)window->out_left;
  int code = self->BZ2_bzDecompress(stream);
  window_advance(window, stream->avail_in, stream->avail_out);
  return result_of(code);
}

#define STEPS .state_bytes = sizeof(bzip2_state), .start = start, .step = step, .stop = stop
#else
#define STEPS
#endif

const codec BZIP2_CODEC = {
    .name = "bzip2", .library = "libbz2.so.1", .headers = "libbz2-dev", .search_bytes = 16 << 20, STEPS};
