/* A text file or pipe, handed out in pieces of whole lines. A regular file is read with pread(), by many threads at
 * once; it is never mapped, since mapped pages count as the process's memory. */
#ifndef TREADLE_IO_INPUT_FILE_H
#define TREADLE_IO_INPUT_FILE_H

#include "base/context.h"
#include "io/buffer.h"

/* Whole lines, each ending with '\n', with TEXT_MARGIN readable bytes around them. It may be empty. */
typedef struct {
  const char *begin, *end;
  bool lacked_line_end; /* the file ends here, and the last '\n' was added */
} text_piece;

typedef struct {
  treadle_context *context;
  const char *name; /* for messages */
  int descriptor;
  bool seekable;         /* a regular file, too long to have been read at the start */
  int64_t size;          /* of a regular file; else -1 */
  int64_t position;      /* of the first byte not yet taken */
  int64_t lines;         /* that have been dealt with, for messages */
  bool bare_returns;     /* lines end with '\r' alone */
  buffer pending;        /* bytes read in sequence; those from `pending_from` on are not yet taken */
  int64_t pending_from;  /* stands at `position` */
  bool drained;          /* reading in sequence has met the end */
  char record_separator; /* of a table whose quoted cells may hold line ends, which scan_text() keeps whole; else 0 */
} input_file;

/* Opens `path`, or standard input for "-", and refuses what is empty or not text. Close it even after a failure. */
treadle_status input_open(treadle_context *context, const char *path, input_file *input);
void input_close(input_file *input);

/* The two halves of input_open(). Between them, the file's first bytes are in `pending`, as they were read. */
treadle_status input_open_any(treadle_context *context, const char *path, input_file *input);
treadle_status input_expect_text(input_file *input);

/* Reads all the rest into `pending`, for a file that is not text. */
treadle_status input_read_all(input_file *input);

/* The bytes not yet taken, or -1 if that is unknown. */
int64_t input_remaining(const input_file *input);

/* The next three fill `storage` and point `piece` into it. They leave the context alone, and return 0 or an errno
 * value for input_fail(). */

/* Takes the lines that start in the next `bytes`, which must be positive. The piece is empty at the end only. */
int input_take(input_file *input, int64_t bytes, buffer *storage, text_piece *piece);

/* Likewise, but leaves them to be taken. */
int input_peek(input_file *input, int64_t bytes, buffer *storage, text_piece *piece);

/* Reads the lines that start in a range of a seekable file, counted from its position. Threads may share the file. */
int input_read_range(const input_file *input, int64_t offset, int64_t bytes, buffer *storage, text_piece *piece);

treadle_status input_fail(const input_file *input, int error);

#endif
