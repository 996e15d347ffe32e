/* A file or pipe, unpacked if it is an archive, and handed out in pieces of whole lines. A plain regular file is read
 * with pread(), by many threads at once; it is never mapped, since mapped pages count as the process's memory. */
#ifndef TREADLE_IO_INPUT_FILE_H
#define TREADLE_IO_INPUT_FILE_H

#include "base/context.h"
#include "io/line_ends.h"
#include "io/unpack/zip.h"
#include "treadle/reading.h"

enum { MOST_WRAPPERS = 4 }; /* a .tar.gz in a zip has three */

/* Whole lines, each ending with '\n', with TEXT_MARGIN readable bytes around them. It may be empty. */
typedef struct {
  const char *begin, *end;
  bool lacked_line_end; /* the file ends here, and the last '\n' was added */
} text_piece;

typedef struct {
  char separator, decimal_mark;
} table_dialect;

/* What option would get past a refusal; zeros for none. */
typedef struct {
  treadle_missing missing;
  int64_t text_column; /* from 1, to be made categorical or ignored */
} read_remedy;

/* It must stay where it was opened. */
typedef struct {
  treadle_context *context;
  const char *name; /* for messages */
  int descriptor;
  byte_stream *stream;
  const char *wrappers[MOST_WRAPPERS]; /* the kinds of archive that were unpacked, from the outside in */
  int wrapper_count;
  atomic_bool abandoned; /* any thread may set it, to end another's wait for a silent pipe */
  line_end_style line_ends;
  bool seekable;         /* a plain regular file, too long to have been read at the start */
  int64_t size;          /* of a plain regular file; else -1 */
  int64_t position;      /* of the first byte not yet taken */
  int64_t lines;         /* that have been dealt with, for messages */
  buffer pending;        /* bytes read in sequence; those from `pending_from` on are not yet taken */
  int64_t pending_from;  /* stands at `position` */
  bool drained;          /* reading in sequence has met the end */
  char record_separator; /* of a table whose quoted cells may hold line ends, which scan_text() keeps whole; else 0 */
  bool is_shard;         /* others have rows too, so all of this one's may be dropped */
  int64_t bytes_before, bytes_after; /* of a seekable file's text, which input_keep_part() has left to others */

  /* What a reader of data leaves for its caller. */
  bool lacks_rows;   /* that is why it was refused */
  bool lacks_labels; /* an array that was read like another had none, so they are all 0 */
  table_dialect dialect;
  read_remedy remedy;
} input_file;

/* Opens `path`, or standard input for "-", and refuses what is empty or not text. Close it even after a failure. */
treadle_status input_open(treadle_context *context, const char *path, input_file *input);
void input_close(input_file *input);

/* Closes it, and returns the `status` of reading it. But if the content was refused and its archive proves to be
 * damaged, that becomes the cause. */
treadle_status input_finish(input_file *input, treadle_status status);

/* The two halves of input_open(). Between them, the file's first bytes are in `pending`, unpacked. A zip
 * archive of several files is there whole, and as it is. */
treadle_status input_open_any(treadle_context *context, const char *path, input_file *input);
treadle_status input_expect_text(input_file *input);

/* Opens a member of such an archive for binary_read(). Close it even after a failure. */
treadle_status input_open_member(const input_file *archive, const zip_member *member, const char *name,
                                 input_file *input);

/* Adds `bytes` to `pending`; fewer only if the file ends. */
treadle_status input_read_ahead(input_file *input, int64_t bytes);

/* Narrows a plain regular file of text, from which no line has been taken, to the lines that start in one of `parts`
 * equal runs of its bytes. */
void input_keep_part(input_file *input, int part, int parts);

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
