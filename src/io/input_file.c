#include "io/input_file.h"

#include "base/integers.h"
#include "io/decimal_scan.h"
#include "io/file_error.h"
#include "io/long_line.h"
#include "io/signature.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  HEAD_BYTES = 64 << 10,     /* read at the start: enough to judge the file by, and the whole of a tiny one */
  OVERSHOOT_BYTES = 8 << 10, /* read past a range, so that its last line seldom needs a second call */
  PIPE_BYTES = 1 << 20,      /* the most that Linux grants anyone; the default makes the two ends take turns */
  FILE_SHRANK = -1           /* in place of an errno value */
};

#define IN_SEQUENCE INT64_MIN /* in place of a position */

static ssize_t read_once(int descriptor, char *to, int64_t bytes, int64_t position) {
  for (;;) {
    ssize_t got =
        position == IN_SEQUENCE ? read(descriptor, to, (size_t)bytes) : pread(descriptor, to, (size_t)bytes, position);
    if (got >= 0 || (errno != EINTR && errno != EAGAIN)) return got;
    poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, -1);
  }
}

static void turn_returns_into_line_ends(char *text, int64_t bytes) {
  for (int64_t i = 0; i < bytes; i++) text[i] = (char)(text[i] == '\r' ? '\n' : text[i]);
}

/* Adds `bytes` to `text`, whose first byte stands at `origin` in the file; fewer only if the file ends. */
static int read_more(const input_file *input, int64_t origin, int64_t bytes, buffer *text, bool *ended) {
  bool in_sequence = origin == IN_SEQUENCE;
  int64_t wanted = in_sequence ? text->length + bytes : least(text->length + bytes, input->size - origin);
  if (!buffer_reserve(text, wanted - text->length)) return ENOMEM;
  while (text->length < wanted && !*ended) {
    int64_t position = in_sequence ? IN_SEQUENCE : origin + text->length;
    ssize_t got = read_once(input->descriptor, buffer_end(text), wanted - text->length, position);
    if (got < 0) return errno;
    if (got == 0 && !in_sequence) return FILE_SHRANK;
    if (input->bare_returns) turn_returns_into_line_ends(buffer_end(text), got);
    text->length += got;
    *ended = got == 0 || (!in_sequence && position + got == input->size);
  }
  return 0;
}

/* Reads on until `text` holds the line that covers its byte `last`, and finds where that line ends. */
static int read_through_line(const input_file *input, int64_t origin, int64_t last, buffer *text, bool *ended,
                             int64_t *end) {
  for (int64_t from = last;;) {
    const char *line_end = from < text->length ? memchr(text->bytes + from, '\n', (size_t)(text->length - from)) : NULL;
    *end = line_end ? line_end + 1 - text->bytes : text->length;
    if (line_end || *ended) return 0;
    from = greatest(from, text->length);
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

int input_take(input_file *input, int64_t bytes, buffer *storage, text_piece *piece) {
  buffer *pending = &input->pending;
  if (input->pending_from > pending->length / 2) {
    pending->length -= input->pending_from;
    memmove(pending->bytes, pending->bytes + input->pending_from, (size_t)pending->length);
    input->pending_from = 0;
  }
  int64_t end = 0;
  int error = read_through_line(input, IN_SEQUENCE, input->pending_from + bytes - 1, pending, &input->drained, &end);
  if (error) return error;
  int64_t taken = end - input->pending_from;
  if (!start_with_margin(storage) || !buffer_append(storage, pending->bytes + input->pending_from, taken))
    return ENOMEM;
  pass_over(input, taken);
  return seal_piece(storage, TEXT_MARGIN, piece);
}

int input_peek(input_file *input, int64_t bytes, buffer *storage, text_piece *piece) {
  const int64_t position = input->position;
  int error = input_take(input, bytes, storage, piece);
  pass_over(input, position - input->position);
  return error;
}

int input_read_range(const input_file *input, int64_t offset, int64_t bytes, buffer *storage, text_piece *piece) {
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
  if (length == 0) return FAIL(input->context, TREADLE_ERROR_INPUT, "%s: the file is empty", input->name);
  const char *fault = signature_fault(head, length);
  if (fault) return FAIL_AT_LINE(input->context, input->name, 1, "the file %s", fault);
  if (length >= mark_length && memcmp(head, BYTE_ORDER_MARK, mark_length) == 0) pass_over(input, (int64_t)mark_length);
  input->bare_returns = !memchr(head, '\n', length) && memchr(head, '\r', length - 1);
  if (input->bare_returns) turn_returns_into_line_ends(head, (int64_t)length);
  return TREADLE_OK;
}

treadle_status input_open_any(treadle_context *context, const char *path, input_file *input) {
  bool standard = strcmp(path, "-") == 0;
  *input = (input_file){.context = context, .name = standard ? "standard input" : path, .size = -1};
  input->descriptor = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
  struct stat facts;
  if (input->descriptor < 0 || fstat(input->descriptor, &facts) != 0)
    return fail_on_file(context, input->name, "open", errno);
  if (S_ISFIFO(facts.st_mode)) fcntl(input->descriptor, F_SETPIPE_SZ, PIPE_BYTES);
  if (S_ISREG(facts.st_mode) && facts.st_size > 0) { /* some file systems report no size */
    input->position = greatest(0, lseek(input->descriptor, 0, SEEK_CUR));
    input->size = facts.st_size;
  }
  int error = read_more(input, IN_SEQUENCE, HEAD_BYTES, &input->pending, &input->drained);
  if (error) return input_fail(input, error);
  input->seekable = !input->drained && input->position + input->pending.length < input->size;
  return TREADLE_OK;
}

treadle_status input_open(treadle_context *context, const char *path, input_file *input) {
  TRY(input_open_any(context, path, input));
  return input_expect_text(input);
}

treadle_status input_read_all(input_file *input) {
  while (!input->drained) {
    int error = read_more(input, IN_SEQUENCE, PIPE_BYTES, &input->pending, &input->drained);
    if (error) return input_fail(input, error);
  }
  return TREADLE_OK;
}

void input_close(input_file *input) {
  if (input->descriptor >= 0) close(input->descriptor);
  buffer_release(&input->pending);
}

int64_t input_remaining(const input_file *input) {
  if (input->seekable) return input->size - input->position;
  return input->drained ? input->pending.length - input->pending_from : -1;
}

treadle_status input_fail(const input_file *input, int error) {
  if (error == LINE_PAST_LIMIT || error == LINE_PAST_MEMORY) return refuse_long_line(input, error);
  if (error != FILE_SHRANK) return fail_on_file(input->context, input->name, "read", error);
  return FAIL(input->context, TREADLE_ERROR_FILE, "%s: the file shrank while it was being read", input->name);
}
