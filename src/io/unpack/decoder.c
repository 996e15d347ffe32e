/* A compressed file is one member or more, end to end: parallel compressors and `cat a.gz b.gz` make several. */
#include "io/unpack/codec.h"

#include "base/integers.h"
#include "base/memory.h"
#include "io/signature.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stddef.h>

/* The window of `zstd --long=31`, the longest that any of the four compressors writes. */
#define MOST_WINDOW_BYTES (INT64_C(2) << 30)

enum { LONGEST_MAGIC = 6 };

typedef struct {
  byte_stream base;
  const codec *format;
  int64_t most_window_bytes;
  bool has_started, is_in_member;
  max_align_t state[];
} decoder;

const codec *codec_for(const char *head, int64_t length) {
  if (STARTS_WITH(head, length, "\x1F\x8B")) return &GZIP_CODEC;
  if (STARTS_WITH(head, length, "\3757zXZ")) return &XZ_CODEC;
  if (length < 4) return NULL;
  bool has_block = length == 4 || head[4] == '1' || head[4] == '\x17'; /* a heading could start with "BZh9" too */
  if (STARTS_WITH(head, length, "BZh") && head[3] >= '1' && head[3] <= '9' && has_block) return &BZIP2_CODEC;
  bool is_skippable = (head[0] & 0xF0) == 0x50 && STARTS_WITH(head + 1, length - 1, "\x2A\x4D\x18");
  return is_skippable || STARTS_WITH(head, length, "\x28\xB5\x2F\xFD") ? &ZSTD_CODEC : NULL;
}

int codec_refuse_missing(byte_stream *stream, const codec *format) {
  if (format->start)
    return stream_refuse(stream, "reading %s needs %s: install it, or unpack the file", format->name, format->library);
  return stream_refuse(stream, "this Treadle was built without %s: install %s and build again, or unpack the file",
                       format->name, format->headers);
}

static int error_for(decoder *self, codec_result result) {
  const codec *format = self->format;
  switch (result) {
  case CODEC_DAMAGED: return stream_refuse(&self->base, "the %s archive is damaged", format->name);
  case CODEC_UNKNOWN_FEATURE:
    return stream_refuse(&self->base, "the %s archive is damaged, or needs a dictionary or a later %s", format->name,
                         format->library);
  case CODEC_OVER_LIMIT:
    return stream_refuse(&self->base, "the %s archive is damaged, or needs a window of over %" PRId64 " MiB to unpack",
                         format->name, self->most_window_bytes >> 20);
  case CODEC_NO_MEMORY: return ENOMEM;
  case CODEC_NO_LIBRARY: return codec_refuse_missing(&self->base, format);
  default: return 0;
  }
}

static int skip_padding(byte_stream *stream) {
  for (;; stream->held_from++) {
    int error = stream_hold(stream, 1);
    if (error || stream_held_bytes(stream) == 0 || *stream_held(stream) != 0) return error;
  }
}

/* Starts none if the file ends here. */
static int start_member(decoder *self) {
  byte_stream *stream = &self->base;
  const codec *format = self->format;
  if (self->has_started) {
    int error = format->allows_padding ? skip_padding(stream) : 0;
    if (!error) error = stream_hold(stream, LONGEST_MAGIC);
    if (error || stream_held_bytes(stream) == 0) return error;
    if (codec_for(stream_held(stream), stream_held_bytes(stream)) != format)
      return stream_refuse(stream, "the %s archive is damaged: other bytes follow its end", format->name);
  }
  self->has_started = self->is_in_member = true;
  return error_for(self, format->start ? format->start(self->state, self->most_window_bytes) : CODEC_NO_LIBRARY);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the codec writes through the window */
static int decode(byte_stream *stream, char *to, int64_t bytes, int64_t *got) {
  decoder *self = (decoder *)stream;
  while (*got == 0) {
    int error = self->is_in_member ? 0 : start_member(self);
    if (!error) error = stream_hold(stream, 1);
    if (error || !self->is_in_member) return error;
    int64_t offered = least(stream_held_bytes(stream), MOST_STEP_BYTES);
    codec_window window = {stream_held(stream), to, (size_t)offered, (size_t)least(bytes, MOST_STEP_BYTES)};
    codec_result result = self->format->step(self->state, &window);
    stream->held_from = window.in - stream->held.bytes;
    *got = window.out - to;
    self->is_in_member = result == CODEC_GOES_ON;
    if (result != CODEC_GOES_ON && result != CODEC_ENDED) return error_for(self, result);
    if (self->is_in_member && offered == 0 && *got == 0)
      return stream_refuse(stream, "the %s archive is cut short", self->format->name);
  }
  return 0;
}

static void release(byte_stream *stream) {
  decoder *self = (decoder *)stream;
  if (self->format->stop) self->format->stop(self->state);
}

int decoder_push(byte_stream **top, const codec *format, buffer *head) {
  decoder *self = stream_push(top, sizeof *self + format->state_bytes, head);
  if (!self) return ENOMEM;
  self->base.read = decode;
  self->base.release = release;
  self->base.search_bytes = format->search_bytes;
  self->format = format;
  self->most_window_bytes = (int64_t)fmin((double)MOST_WINDOW_BYTES, memory_available());
  return 0;
}
