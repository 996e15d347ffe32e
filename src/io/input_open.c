/* Opening and closing an input: what is wrapped around the file is taken off, a layer at a time. */
#include "io/input_file.h"

#include "base/integers.h"
#include "io/binary_file.h"
#include "io/unpack/codec.h"
#include "io/unpack/tar.h"
#include "treadle/reading.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  HEAD_BYTES = 64 << 10, /* read at the start: enough to judge the file by, and the whole of a tiny one */
  PIPE_BYTES = 1 << 20,  /* the most that Linux grants anyone; the default makes the two ends take turns */
  USUAL_SHRINKING = 4    /* gzip shrinks real numbers as text 2.5 times, and binary features 10 times or more */
};

/* Without waiting for a named pipe's writer, which could not be cancelled. */
static int open_descriptor(const char *path) {
  return strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

/* An archive of several files stays as it is, whole in `pending`. */
static treadle_status enter_zip(input_file *input, bool *entered) {
  buffer members = {0};
  while (!input->drained) {
    TRY(input_read_ahead(input, PIPE_BYTES));
    TRY(report_progress(input->context, "read", -1));
  }
  int error = zip_list(&input->pending, &members);
  *entered = !error && members.length == sizeof(zip_member);
  bool is_empty = members.length == 0;
  if (*entered) error = zip_push(&input->stream, (const zip_member *)members.bytes, &input->pending);
  buffer_release(&members);
  if (error == EINVAL) return REFUSE_FILE(input, "%s", "the zip archive is cut short or damaged");
  if (error) return input_fail(input, error);
  return is_empty ? REFUSE_FILE(input, "%s", "the zip archive holds no file") : TREADLE_OK;
}

/* `wrapper` is the name of the layer that was taken off, or NULL if there was none. */
static treadle_status unwrap(input_file *input, const char **wrapper) {
  buffer *head = &input->pending;
  const codec *format = codec_for(head->bytes, head->length);
  bool entered = false;
  int error = 0;
  *wrapper = NULL;
  if (format) {
    *wrapper = format->name;
    error = decoder_push(&input->stream, format, head);
  } else if (tar_starts(head->bytes, head->length)) {
    *wrapper = "tar";
    error = tar_push(&input->stream, head);
  } else if (zip_starts(head->bytes, head->length)) {
    TRY(enter_zip(input, &entered));
    if (entered) *wrapper = "zip";
  }
  return error ? input_fail(input, error) : TREADLE_OK;
}

static treadle_status read_head(input_file *input) {
  for (;;) {
    const char *wrapper = NULL;
    TRY(input_read_ahead(input, HEAD_BYTES));
    TRY(unwrap(input, &wrapper));
    if (!wrapper) return TREADLE_OK;
    if (input->wrapper_count == MOST_WRAPPERS)
      return REFUSE_FILE(input, "archives are nested more than %d deep: unpack them", MOST_WRAPPERS);
    input->wrappers[input->wrapper_count++] = wrapper;
    input->size = -1;
    input->position = 0;
    input->drained = false;
  }
}

treadle_status input_open_any(treadle_context *context, const char *path, input_file *input) {
  *input = (input_file){.context = context, .name = strcmp(path, "-") == 0 ? "standard input" : path, .size = -1};
  input->descriptor = open_descriptor(path);
  struct stat facts;
  if (input->descriptor < 0 || fstat(input->descriptor, &facts) != 0)
    return fail_on_file(context, input->name, "open", errno);
  if (S_ISFIFO(facts.st_mode)) fcntl(input->descriptor, F_SETPIPE_SZ, PIPE_BYTES);
  if (S_ISREG(facts.st_mode) && facts.st_size > 0) { /* some file systems report no size */
    input->position = greatest(0, lseek(input->descriptor, 0, SEEK_CUR));
    input->size = facts.st_size;
  }
  input->stream = descriptor_stream(context, input->descriptor, !S_ISREG(facts.st_mode), &input->abandoned);
  if (!input->stream) return OUT_OF_MEMORY(context);
  TRY(read_head(input));
  input->seekable = !input->drained && input->position + input->pending.length < input->size;
  return TREADLE_OK;
}

treadle_status input_open(treadle_context *context, const char *path, input_file *input) {
  TRY(input_open_any(context, path, input));
  return input_expect_text(input);
}

treadle_status input_open_member(const input_file *archive, const zip_member *member, const char *name,
                                 input_file *input) {
  *input = (input_file){.context = archive->context, .name = name, .descriptor = -1, .size = -1};
  int error = zip_push(&input->stream, member, &(buffer){0});
  return error ? input_fail(input, error) : TREADLE_OK;
}

void input_close(input_file *input) {
  if (input->descriptor >= 0) close(input->descriptor);
  stream_close(input->stream);
  buffer_release(&input->pending);
}

/* Damage garbles the text long before a checksum reveals it. */
static treadle_status blame_archive(input_file *input, treadle_status status) {
  char run[HEAD_BYTES];
  input->abandoned = false;
  for (int64_t done = 0, got = 0; done < input->stream->search_bytes; done += got) {
    int error = stream_read(input->stream, run, sizeof run, &got);
    if (error == STREAM_FAULT || error == ECANCELED) return input_fail(input, error);
    if (error || got == 0) return status;
    TRY(report_progress(input->context, "read", -1));
  }
  char *message = input->context->message;
  size_t length = strlen(message);
  snprintf(message + length, MESSAGE_BYTES - length, " (or the archive is damaged: it is too long to check)");
  return status;
}

treadle_status input_finish(input_file *input, treadle_status status) {
  bool is_refused = status == TREADLE_ERROR_INPUT || status == TREADLE_ERROR_ARGUMENT;
  if (is_refused && input->stream && input->stream->search_bytes > 0) status = blame_archive(input, status);
  input_close(input);
  return status;
}

int64_t treadle_text_bytes(const char *path) {
  enum { ZIP_METHOD_AT = 8 };
  struct stat facts;
  bool is_standard = strcmp(path, "-") == 0;
  if ((is_standard ? fstat(STDIN_FILENO, &facts) : stat(path, &facts)) != 0 || !S_ISREG(facts.st_mode)) return 0;
  char head[ZIP_METHOD_AT + 1] = "";
  int descriptor = open_descriptor(path);
  if (descriptor < 0) return 0;
  int64_t length = greatest(0, pread(descriptor, head, sizeof head, 0));
  close(descriptor);
  bool is_compressed = codec_for(head, length) || (zip_starts(head, length) && head[ZIP_METHOD_AT] != 0);
  return is_compressed ? facts.st_size * USUAL_SHRINKING : facts.st_size;
}
