#include "io/binary_file.h"

#include "base/integers.h"

enum {
  RUN_BYTES = 4 << 20, /* between reports of progress: a tenth of a second of the slowest decoder */
  SKIPPED_BYTES = 16 << 10
};

/* `got` is 0 at the end only. */
static treadle_status read_some(input_file *file, char *to, int64_t bytes, int64_t *got) {
  *got = least(bytes, file->pending.length - file->pending_from);
  if (*got > 0) memcpy(to, file->pending.bytes + file->pending_from, (size_t)*got);
  file->pending_from += *got;
  int error = *got > 0 || file->drained ? 0 : stream_read(file->stream, to, least(bytes, RUN_BYTES), got);
  if (error) return input_fail(file, error);
  bool starts_run = (file->position + *got) / RUN_BYTES > file->position / RUN_BYTES;
  file->position += *got;
  return starts_run ? report_progress(file->context, "read", -1) : TREADLE_OK;
}

treadle_status binary_read(input_file *file, void *bytes, size_t count) {
  for (int64_t done = 0, got = 0; done < (int64_t)count; done += got) {
    TRY(read_some(file, (char *)bytes + done, (int64_t)count - done, &got));
    if (got == 0) return REFUSE_FILE(file, "%s", "the file is cut short");
  }
  return TREADLE_OK;
}

treadle_status binary_append(input_file *file, int64_t count, buffer *to) {
  do {
    int64_t run = least(count, RUN_BYTES);
    if (!buffer_reserve(to, run)) return OUT_OF_MEMORY(file->context);
    TRY(binary_read(file, buffer_end(to), (size_t)run));
    to->length += run;
    count -= run;
  } while (count > 0);
  return TREADLE_OK;
}

treadle_status binary_expect(input_file *file, const char *magic, const char *what) {
  for (; *magic; magic++) {
    char byte = 0;
    int64_t got = 0;
    TRY(read_some(file, &byte, 1, &got));
    if (byte != *magic) return REFUSE_FILE(file, "it is not %s", what);
  }
  return TREADLE_OK;
}

treadle_status binary_skip_rest(input_file *file, int64_t *skipped) {
  char run[SKIPPED_BYTES];
  const int64_t start = file->position;
  for (int64_t got = 1; got > 0;) TRY(read_some(file, run, sizeof run, &got));
  if (skipped) *skipped = file->position - start;
  return TREADLE_OK;
}
