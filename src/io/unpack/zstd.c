/* Zstandard, by libzstd. A member is a frame, and a skippable one holds no bytes. */
#include "io/unpack/codec.h"

#ifdef TREADLE_HAS_ZSTD

#include "base/library.h"

#include <math.h>
#include <zstd.h>
#include <zstd_errors.h>

typedef struct {
  LIBRARY_FUNCTION(ZSTD_createDCtx);
  LIBRARY_FUNCTION(ZSTD_DCtx_setParameter);
  LIBRARY_FUNCTION(ZSTD_decompressStream);
  LIBRARY_FUNCTION(ZSTD_getErrorCode);
  LIBRARY_FUNCTION(ZSTD_freeDCtx);
  ZSTD_DCtx *decoder;
} zstd_state;

static codec_result start(void *state, int64_t most_window_bytes) {
  zstd_state *self = state;
  if (self->decoder) return CODEC_GOES_ON;
  const library_symbol symbols[] = {
      LIBRARY_SYMBOL(self, ZSTD_createDCtx),       LIBRARY_SYMBOL(self, ZSTD_DCtx_setParameter),
      LIBRARY_SYMBOL(self, ZSTD_decompressStream), LIBRARY_SYMBOL(self, ZSTD_getErrorCode),
      LIBRARY_SYMBOL(self, ZSTD_freeDCtx),         {0}};
  if (!library_load(ZSTD_CODEC.library, symbols)) return CODEC_NO_LIBRARY;
  self->decoder = self->ZSTD_createDCtx();
  if (!self->decoder) return CODEC_NO_MEMORY;
  size_t code = self->ZSTD_DCtx_setParameter(self->decoder, ZSTD_d_windowLogMax, ilogb((double)most_window_bytes));
  return self->ZSTD_getErrorCode(code) == ZSTD_error_no_error ? CODEC_GOES_ON : CODEC_OVER_LIMIT;
}

static codec_result step(void *state, codec_window *window) {
  zstd_state *self = state;
  ZSTD_inBuffer in = {window->in, window->in_left, 0};
  ZSTD_outBuffer out = {window->out, window->out_left, 0};
  size_t code = self->ZSTD_decompressStream(self->decoder, &out, &in);
  window_advance(window, in.size - in.pos, out.size - out.pos);
  switch (self->ZSTD_getErrorCode(code)) {
  case ZSTD_error_no_error: return code == 0 ? CODEC_ENDED : CODEC_GOES_ON;
  case ZSTD_error_memory_allocation: return CODEC_NO_MEMORY;
  case ZSTD_error_frameParameter_windowTooLarge: return CODEC_OVER_LIMIT;
  case ZSTD_error_dictionary_wrong: return CODEC_UNKNOWN_FEATURE;
  default: return CODEC_DAMAGED;
  }
}

static void stop(void *state) {
  zstd_state *self = state;
  if (self->decoder) self->ZSTD_freeDCtx(self->decoder);
}

#define STEPS .state_bytes = sizeof(zstd_state), .start = start, .step = step, .stop = stop
#else
#define STEPS
#endif

const codec ZSTD_CODEC = {
    .name = "zstd", .library = "libzstd.so.1", .headers = "libzstd-dev", .search_bytes = INT64_C(2) << 30, STEPS};
