#include "io/input_file.h"

#include "base/integers.h"
#include "io/decimal_scan.h"
#include "io/file_error.h"
#include "io/long_line.h"
#include "io/signature.h"

#include <unistd.h>

enum {
  OVERSHOOT_BYTES = 8 << 10, /* read past a range, so that its last line seldom needs a second call */
  FILE_SHRANK = -1           /* in place of an errno value */
};

#define IN_SEQUENCE INT64_MIN /* in place of a position */

static int read_at(const input_file *input, int64_t position, char *to, int64_t bytes, int64_t *got) {
  do *got = pread(input->descriptor, to, (size_t)bytes, position);
  while (*got < 0 && errno == EINTR);
  if (*got < 0) return errno;
  return *got == 0 ? FILE_SHRANK : 0;
}

/* Adds `bytes` to `text`, whose first byte stands at `origin` in the file; fewer only if the file ends. */
static int read_more(const input_file *input, int64_t origin, int64_t bytes, buffer *text, bool *ended) {
  bool in_sequence = origin == IN_SEQUENCE;
  int64_t wanted = in_sequence ? text->length + bytes : least(text->length + bytes, input->size - origin);
  int64_t mended = greatest(0, text->length - LINE_END_LOOKAHEAD);
  if (!buffer_reserve(text, wanted - text->length)) return ENOMEM;
  while (text->length < wanted && !*ended) {
    int64_t got = 0, missing = wanted - text->length;
    int error = in_sequence ? stream_read(input->stream, buffer_end(text), missing, &got)
                            : read_at(input, origin + text->length, buffer_end(text), missing, &got);
    if (error) return error;
    text->length += got;
    *ended = in_sequence ? got == 0 : origin + text->length == input->size;
  }
  line_ends_mend(input->line_ends, text->bytes + mended, text->length - mended, *ended);
  return 0;
}

/* Reads on until `text` holds the line that covers its byte `last`, and finds where that line ends. */
static int read_through_line(const input_file *input, int64_t origin, int64_t last, buffer *text, bool *ended,
                             int64_t *end) {
  for (int64_t from = last;;) {
    const char *line_end = from < text->length ? memchr(text->bytes + from, '\n', (size_t)(text->length - from)) : NULL;
    *end = line_end ? line_end + 1 - text->bytes : text->length;
    if (line_end || *ended) return 0;
    from = greatest(from, text->length - LINE_END_LOOKAHEAD);
    int64_t overshoot = OVERSHOOT_BYTES + (from - last) / 2; /* grows with a long line */
    int64_t allowed = last + MOST_LINE_BYTES + 1 - text->length;
    if (allowed <= 0) return LINE_PAST_LIMIT;
    int error = read_more(input, origin, least(allowed, from - text->length + overshoot), text, ended);
    if (error) return error == ENOMEM && from - last > LONG_LINE_BYTES ? LINE_PAST_MEMORY : error;
  }
}

static bool start_with_margin(buffer *text) {
  static const char MARGIN[TEXT_MARGIN] = {0};
  text->length = 0;
  return buffer_append(text, MARGIN, TEXT_MARGIN);
}

/* Makes a piece of `text` from `begin` to its length. */
static int seal_piece(buffer *text, int64_t begin, text_piece *piece) {
  if (!buffer_reserve(text, 1 + TEXT_MARGIN)) return ENOMEM;
  piece->lacked_line_end = text->length > begin && buffer_end(text)[-1] != '\n';
  if (piece->lacked_line_end) text->bytes[text->length++] = '\n';
  memset(buffer_end(text), 0, TEXT_MARGIN);
  piece->begin = text->bytes + begin;
  piece->end = buffer_end(text);
  return 0;
}

static void pass_over(input_file *input, int64_t bytes) {
  input->pending_from += bytes;
  input->position += bytes;
}

/* Reads straight into the piece, and leaves pending only what overshoots it. */
static int take_from_stream(input_file *input, int64_t bytes, buffer *storage) {
  buffer *pending = &input->pending;
  int64_t end = 0;
  if (!buffer_append(storage, pending->bytes + input->pending_from, pending->length - input->pending_from))
    return ENOMEM;
  pending->length = input->pending_from = 0;
  int error = read_through_line(input, IN_SEQUENCE, TEXT_MARGIN + bytes - 1, storage, &input->drained, &end);
  if (error) return error;
  if (!buffer_append(pending, storage->bytes + end, storage->length - end)) return ENOMEM;
  storage->length = end;
  input->position += end - TEXT_MARGIN;
  return 0;
}

int input_take(input_file *input, int64_t bytes, buffer *storage, text_piece *piece) {
  const char *next = input->pending.bytes + input->pending_from;
  int64_t held = input->pending.length - input->pending_from;
  const char *line_end = bytes <= held ? memchr(next + bytes - 1, '\n', (size_t)(held - bytes + 1)) : NULL;
  if (!start_with_margin(storage)) return ENOMEM;
  if (line_end) {
    if (!buffer_append(storage, next, line_end + 1 - next)) return ENOMEM;
    pass_over(input, line_end + 1 - next);
  }
  int error = line_end ? 0 : take_from_stream(input, bytes, storage);
  return error ? error : seal_piece(storage, TEXT_MARGIN, piece);
}

/* input_take() may leave nothing of the lines in `pending`, so they are read there first. */
int input_peek(input_file *input, int64_t bytes, buffer *storage, text_piece *piece) {
  buffer *pending = &input->pending;
  int64_t from = input->pending_from, end = 0;
  int error = read_through_line(input, IN_SEQUENCE, from + bytes - 1, pending, &input->drained, &end);
  if (error) return error;
  if (!start_with_margin(storage) || !buffer_append(storage, pending->bytes + from, end - from)) return ENOMEM;
  return seal_piece(storage, TEXT_MARGIN, piece);
}

int input_read_range(const input_file *input, int64_t offset, int64_t bytes, buffer *storage, text_piece *piece) {
  bytes = least(bytes, input_remaining(input) - offset);
  offset += input->bytes_before;
  int64_t before = offset > 0; /* the byte before the range tells whether a line starts with it */
  int64_t origin = input->position + offset - before - TEXT_MARGIN;
  int64_t begin = TEXT_MARGIN, last = begin + before + bytes - 1;
  bool ended = false;
  if (!start_with_margin(storage)) return ENOMEM;
  int error = read_more(input, origin, bytes + OVERSHOOT_BYTES, storage, &ended);
  if (error) return error;
  if (before) {
    const char *line_end = memchr(storage->bytes + begin, '\n', (size_t)least(bytes, storage->length - begin));
    if (!line_end) return seal_piece(storage, storage->length, piece);
    begin = line_end + 1 - storage->bytes;
  }
  int64_t end = 0;
  error = read_through_line(input, origin, last, storage, &ended, &end);
  storage->length = end;
  return error ? error : seal_piece(storage, begin, piece);
}

treadle_status input_expect_text(input_file *input) {
  static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
  char *head = input->pending.bytes;
  size_t length = (size_t)input->pending.length, mark_length = sizeof BYTE_ORDER_MARK - 1;
  input->lacks_rows = length == 0;
  if (length == 0) return FAIL(input->context, TREADLE_ERROR_INPUT, "%s: the file is empty", input->name);
  const char *fault = signature_fault(head, length);
  if (fault) return FAIL_AT_LINE(input->context, input->name, 1, "the file %s", fault);
  if (length >= mark_length && memcmp(head, BYTE_ORDER_MARK, mark_length) == 0) pass_over(input, (int64_t)mark_length);
  input->line_ends = line_ends_judge(head, (int64_t)length);
  line_ends_mend(input->line_ends, head, (int64_t)length, input->drained);
  return TREADLE_OK;
}

treadle_status input_read_ahead(input_file *input, int64_t bytes) {
  int error = read_more(input, IN_SEQUENCE, bytes, &input->pending, &input->drained);
  return error ? input_fail(input, error) : TREADLE_OK;
}

void input_keep_part(input_file *input, int part, int parts) {
  const int64_t bytes = input->size - input->position;
  input->seekable = true; /* even one that is so short that it has been read */
  input->bytes_before = share_start(bytes, part, parts);
  input->bytes_after = bytes - share_start(bytes, part + 1, parts);
}

int64_t input_remaining(const input_file *input) {
  if (input->seekable) return input->size - input->position - input->bytes_before - input->bytes_after;
  return input->drained ? input->pending.length - input->pending_from : -1;
}

treadle_status input_fail(const input_file *input, int error) {
  if (error == LINE_PAST_LIMIT || error == LINE_PAST_MEMORY) return refuse_long_line(input, error);
  if (error == ECANCELED) return FAIL(input->context, TREADLE_CANCELLED, "cancelled");
  if (error == STREAM_FAULT)
    return FAIL(input->context, TREADLE_ERROR_INPUT, "%s: %s", input->name, stream_fault(input->stream));
  if (error != FILE_SHRANK) return fail_on_file(input->context, input->name, "read", error);
  return FAIL(input->context, TREADLE_ERROR_FILE, "%s: the file shrank while it was being read", input->name);
}
