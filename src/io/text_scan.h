/* Parsing the rest of a file on many threads. Piece k holds the lines that start in the k-th run of `piece_bytes`,
 * so the pieces are the same for a file and a pipe, and for any thread count. A line that starts inside a quoted cell
 * goes with the line before it, if the input has a `record_separator`. */
#ifndef TREADLE_IO_TEXT_SCAN_H
#define TREADLE_IO_TEXT_SCAN_H

#include "io/input_file.h"
#include "io/pipeline.h"

enum { CAUSE_BYTES = 640 }; /* a sentence with two quotations */

/* How parsing a piece went. It starts as zeros. */
typedef struct {
  int64_t lines; /* up to and including a bad one */
  bool out_of_memory;
  char cause[CAUSE_BYTES]; /* why the last line is bad; empty if it is not */
  read_remedy remedy;
} piece_outcome;

/* Records why the current line is bad, and returns false. */
bool refuse_line(piece_outcome *outcome, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Returns false as well. */
static inline bool run_out_of_memory(piece_outcome *outcome) {
  outcome->out_of_memory = true;
  return false;
}

typedef struct {
  void *job;
  const char *stage; /* for progress reports */
  int64_t piece_bytes;
  int threads; /* from scan_threads() */
  void (*parse)(void *job, const pipeline_task *task, const text_piece *piece, piece_outcome *outcome);
  /* In order, on the calling thread, with the input's `lines` standing before the piece. It is also given the good
   * lines of a piece that has a bad one, so that the first fault in the file is the one reported. */
  treadle_status (*commit)(void *job, int slot);
} text_consumer;

int scan_threads(const input_file *input, int64_t piece_bytes);
treadle_status scan_text(input_file *input, const text_consumer *consumer);

#endif
