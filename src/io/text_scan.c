#include "io/text_scan.h"

#include "base/text.h"
#include "base/threads.h"
#include "io/cells.h"
#include "io/decimal_scan.h"
#include "io/file_error.h"
#include "io/long_line.h"

#include <stdarg.h>
#include <stdlib.h>

typedef struct {
  OWN_CACHE_LINE buffer storage;
  buffer line; /* that continues a quoted cell */
  text_piece piece;
} scan_worker;

typedef struct {
  OWN_CACHE_LINE piece_outcome outcome;
  int read_error;
} scan_slot;

typedef struct {
  input_file *input;
  const text_consumer *consumer;
  int64_t origin, bytes; /* of the text to scan; `bytes` is -1 if unknown */
  bool stopped;          /* reading in sequence has failed, or met the end */
  scan_worker *workers;
  scan_slot *slots;
} text_scan;

bool refuse_line(piece_outcome *outcome, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_text_list(outcome->cause, sizeof outcome->cause, format, arguments);
  va_end(arguments);
  return false;
}

/* Only all the text before a line tells whether it starts inside quotes. */
static bool is_read_in_parallel(const input_file *input) { return input->seekable && !input->record_separator; }

/* Adds lines to a piece until it ends outside quotes. Past the limit on a line, the parser finds the quote unclosed. */
static int complete_record(input_file *input, scan_worker *worker) {
  text_piece *piece = &worker->piece, line = *piece;
  for (bool inside = false; ends_in_quotes(line.begin, line.end, input->record_separator, inside); inside = true) {
    if (piece->end - piece->begin > MOST_LINE_BYTES) break;
    int error = input_take(input, 1, &worker->line, &line);
    if (error || line.begin == line.end) return error;
    const int64_t begin = piece->begin - worker->storage.bytes;
    if (!buffer_append(&worker->storage, line.begin, line.end - line.begin + TEXT_MARGIN))
      return worker->storage.length - begin > LONG_LINE_BYTES ? LINE_PAST_MEMORY : ENOMEM;
    worker->storage.length -= TEXT_MARGIN;
    *piece = (text_piece){worker->storage.bytes + begin, buffer_end(&worker->storage), line.lacked_line_end};
  }
  return 0;
}

static int take_piece(input_file *input, int64_t bytes, scan_worker *worker) {
  int error = input_take(input, bytes, &worker->storage, &worker->piece);
  return error || !input->record_separator ? error : complete_record(input, worker);
}

/* A pipe has to be read here, one piece at a time; a seekable file is read later, in parallel. */
static bool claim_piece(void *job, const pipeline_task *task) {
  text_scan *scan = job;
  scan_worker *worker = &scan->workers[task->worker];
  scan_slot *slot = &scan->slots[task->slot];
  int64_t piece_bytes = scan->consumer->piece_bytes, offset = task->number * piece_bytes;
  *slot = (scan_slot){0};
  if (is_read_in_parallel(scan->input)) return offset < scan->bytes;
  if (scan->stopped || input_remaining(scan->input) == 0) return false;

  int64_t untaken = scan->origin + offset + piece_bytes - scan->input->position;
  if (untaken > 0)
    slot->read_error = take_piece(scan->input, untaken, worker);
  else
    worker->piece.begin = worker->piece.end = ""; /* an earlier line runs through all of this piece */
  const bool has_ended = untaken > 0 && worker->piece.begin == worker->piece.end;
  scan->stopped = slot->read_error != 0 || has_ended;
  return true;
}

static void parse_piece(void *job, const pipeline_task *task) {
  text_scan *scan = job;
  scan_worker *worker = &scan->workers[task->worker];
  scan_slot *slot = &scan->slots[task->slot];
  int64_t piece_bytes = scan->consumer->piece_bytes, offset = task->number * piece_bytes;
  if (is_read_in_parallel(scan->input))
    slot->read_error = input_read_range(scan->input, offset, piece_bytes, &worker->storage, &worker->piece);
  if (!slot->read_error) scan->consumer->parse(scan->consumer->job, task, &worker->piece, &slot->outcome);
}

static treadle_status commit_piece(void *job, int64_t number, int slot) {
  text_scan *scan = job;
  input_file *input = scan->input;
  const piece_outcome *outcome = &scan->slots[slot].outcome;
  if (scan->slots[slot].read_error) return input_fail(input, scan->slots[slot].read_error);
  if (outcome->out_of_memory) return OUT_OF_MEMORY(input->context);
  TRY(scan->consumer->commit(scan->consumer->job, slot));
  input->lines += outcome->lines;
  input->remedy = outcome->remedy;
  if (outcome->cause[0]) return FAIL_AT_LINE(input->context, input->name, input->lines, "%s", outcome->cause);
  int64_t done = least((number + 1) * scan->consumer->piece_bytes, scan->bytes);
  return report_progress(input->context, scan->consumer->stage, done > 0 ? (double)done / (double)scan->bytes : -1);
}

int scan_threads(const input_file *input, int64_t piece_bytes) {
  int64_t bytes = input_remaining(input);
  return bytes < 0 ? input->context->threads : threads_for(input->context->threads, bytes, piece_bytes);
}

treadle_status scan_text(input_file *input, const text_consumer *consumer) {
  text_scan scan = {.input = input, .consumer = consumer, .origin = input->position, .bytes = input_remaining(input)};
  scan.workers = pipeline_allocate(consumer->threads, sizeof *scan.workers);
  scan.slots = pipeline_allocate(pipeline_slots(consumer->threads), sizeof *scan.slots);
  const pipeline_stages stages = {&scan, claim_piece, parse_piece, commit_piece,
                                  is_read_in_parallel(input) ? NULL : &input->abandoned};
  treadle_status status = scan.workers && scan.slots ? pipeline_run(input->context, consumer->threads, &stages)
                                                     : OUT_OF_MEMORY(input->context);
  for (int i = 0; scan.workers && i < consumer->threads; i++) {
    buffer_release(&scan.workers[i].storage);
    buffer_release(&scan.workers[i].line);
  }
  free(scan.workers);
  free(scan.slots);
  return status;
}
