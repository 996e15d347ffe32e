#include "io/unpack/stream.h"

#include "base/error.h"
#include "base/integers.h"
#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

enum {
  HELD_BYTES = 128 << 10, /* enough to make system calls rare, and little enough to stay in cache */
  WAIT_MILLISECONDS = 100 /* a cancellation still feels immediate */
};

int stream_read(byte_stream *stream, char *to, int64_t bytes, int64_t *got) {
  *got = 0;
  int error = stream->error ? stream->error : stream->read(stream, to, bytes, got);
  if (error != ECANCELED) stream->error = error;
  return error;
}

const char *stream_fault(const byte_stream *stream) {
  while (!stream->fault[0] && stream->inner) stream = stream->inner;
  return stream->fault;
}

void stream_close(byte_stream *stream) {
  while (stream) {
    byte_stream *inner = stream->inner;
    if (stream->release) stream->release(stream);
    buffer_release(&stream->held);
    free(stream);
    stream = inner;
  }
}

void *stream_push(byte_stream **top, size_t size, buffer *head) {
  byte_stream *stream = allocate_zeroed(1, size);
  if (!stream) return NULL;
  stream->inner = *top;
  stream->search_bytes = *top ? (*top)->search_bytes : 0;
  stream->held = *head;
  *head = (buffer){0};
  return *top = stream;
}

int stream_hold(byte_stream *stream, int64_t bytes) {
  buffer *held = &stream->held;
  if (stream_held_bytes(stream) >= bytes) return 0;
  int64_t room = greatest(bytes, HELD_BYTES), kept = stream_held_bytes(stream);
  if (kept > 0) memmove(held->bytes, stream_held(stream), (size_t)kept);
  held->length = kept;
  stream->held_from = 0;
  if (!buffer_reserve(held, room - kept)) return ENOMEM;
  for (int64_t got = 1; got > 0 && held->length < bytes; held->length += got) {
    int error = stream_read(stream->inner, buffer_end(held), room - held->length, &got);
    if (error) return error;
  }
  return 0;
}

int stream_refuse(byte_stream *stream, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_text_list(stream->fault, sizeof stream->fault, format, arguments);
  va_end(arguments);
  return STREAM_FAULT;
}

typedef struct {
  byte_stream base;
  treadle_context *context;
  pthread_t opener;
  const atomic_bool *abandoned;
  int descriptor;
  bool may_stall, ended; /* a terminal gives its end only once */
} descriptor_reader;

static int wait_for_bytes(const descriptor_reader *reader) {
  while (!*reader->abandoned) {
    int ready = poll(&(struct pollfd){.fd = reader->descriptor, .events = POLLIN}, 1, WAIT_MILLISECONDS);
    if (ready > 0) return 0;
    if (ready < 0 && errno != EINTR) return errno;
    if (pthread_equal(pthread_self(), reader->opener) && report_progress(reader->context, "read", -1) != TREADLE_OK)
      break;
  }
  return ECANCELED;
}

static int read_descriptor(byte_stream *stream, char *to, int64_t bytes, int64_t *got) {
  descriptor_reader *reader = (descriptor_reader *)stream;
  while (!reader->ended && *got == 0) {
    int error = reader->may_stall ? wait_for_bytes(reader) : 0;
    if (error) return error;
    ssize_t count = read(reader->descriptor, to, (size_t)bytes);
    if (count < 0 && errno != EINTR && errno != EAGAIN) return errno;
    *got = greatest(count, 0);
    reader->ended = count == 0;
  }
  return 0;
}

byte_stream *descriptor_stream(treadle_context *context, int descriptor, bool may_stall, const atomic_bool *abandoned) {
  descriptor_reader *reader = allocate_zeroed(1, sizeof *reader);
  if (!reader) return NULL;
  *reader =
      (descriptor_reader){{.read = read_descriptor}, context, pthread_self(), abandoned, descriptor, may_stall, false};
  return &reader->base;
}
