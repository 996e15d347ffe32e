/* xz, by liblzma. */
#include "io/unpack/codec.h"

#ifdef TREADLE_HAS_XZ

#include "base/library.h"

#include <lzma.h>

typedef struct {
  LIBRARY_FUNCTION(lzma_stream_decoder);
  LIBRARY_FUNCTION(lzma_code);
  LIBRARY_FUNCTION(lzma_end);
  lzma_stream stream;
} xz_state;

static codec_result result_of(lzma_ret code) {
  switch (code) {
  case LZMA_OK:
  case LZMA_BUF_ERROR: return CODEC_GOES_ON;
  case LZMA_STREAM_END: return CODEC_ENDED;
  case LZMA_MEM_ERROR: return CODEC_NO_MEMORY;
  case LZMA_MEMLIMIT_ERROR: return CODEC_OVER_LIMIT;
  case LZMA_OPTIONS_ERROR: return CODEC_UNKNOWN_FEATURE;
  default: return CODEC_DAMAGED;
  }
}

static codec_result start(void *state, int64_t most_window_bytes) {
  xz_state *self = state;
  const library_symbol symbols[] = {
      LIBRARY_SYMBOL(self, lzma_stream_decoder), LIBRARY_SYMBOL(self, lzma_code), LIBRARY_SYMBOL(self, lzma_end), {0}};
  if (!self->stream.internal && !library_load(XZ_CODEC.library, symbols)) return CODEC_NO_LIBRARY;
  return result_of(self->lzma_stream_decoder(&self->stream, (uint64_t)most_window_bytes, 0));
}

static codec_result step(void *state, codec_window *window) {
  xz_state *self = state;
  self->stream.next_in = (const uint8_t *)window->in;
  self->stream.avail_in = window->in_left;
  self->stream.next_out = (uint8_t *)window->out;
  self->stream.avail_out = window->out_left;
  lzma_ret code = self->lzma_code(&self->stream, LZMA_RUN);
  window_advance(window, self->stream.avail_in, self->stream.avail_out);
  return result_of(code);
}

static void stop(void *state) {
  xz_state *self = state;
  if (self->stream.internal) self->lzma_end(&self->stream);
}

#define STEPS .state_bytes = sizeof(xz_state), .start = start, .step = step, .stop = stop
#else
#define STEPS
#endif

const codec XZ_CODEC = {.name = "xz",
                        .library = "liblzma.so.5",
                        .headers = "liblzma-dev",
                        .allows_padding = true,
                        .search_bytes = 128 << 20,
                        STEPS};
