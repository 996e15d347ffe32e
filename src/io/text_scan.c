#include "io/text_scan.h"

#include "base/threads.h"
#include "io/file_error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  OWN_CACHE_LINE buffer storage;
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
  bool broken;           /* reading in sequence has failed */
  scan_worker *workers;
  scan_slot *slots;
} text_scan;

bool refuse_line(piece_outcome *outcome, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(outcome->cause, sizeof outcome->cause, format, arguments);
  va_end(arguments);
  return false;
}

/* A pipe has to be read here, one piece at a time; a seekable file is read later, in parallel. */
static bool claim_piece(void *job, const pipeline_task *task) {
  text_scan *scan = job;
  scan_worker *worker = &scan->workers[task->worker];
  scan_slot *slot = &scan->slots[task->slot];
  int64_t piece_bytes = scan->consumer->piece_bytes, offset = task->number * piece_bytes;
  *slot = (scan_slot){0};
  if (scan->input->seekable) return offset < scan->bytes;
  if (scan->broken || input_remaining(scan->input) == 0) return false;

  int64_t untaken = scan->origin + offset + piece_bytes - scan->input->position;
  if (untaken > 0)
    slot->read_error = input_take(scan->input, untaken, &worker->storage, &worker->piece);
  else
    worker->piece.begin = worker->piece.end = ""; /* an earlier line runs through all of this piece */
  scan->broken = slot->read_error != 0;
  return true;
}

static void parse_piece(void *job, const pipeline_task *task) {
  text_scan *scan = job;
  scan_worker *worker = &scan->workers[task->worker];
  scan_slot *slot = &scan->slots[task->slot];
  int64_t piece_bytes = scan->consumer->piece_bytes, offset = task->number * piece_bytes;
  if (scan->input->seekable)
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
  const pipeline_stages stages = {&scan, claim_piece, parse_piece, commit_piece};
  treadle_status status = scan.workers && scan.slots ? pipeline_run(input->context, consumer->threads, &stages)
                                                     : OUT_OF_MEMORY(input->context);
  for (int i = 0; scan.workers && i < consumer->threads; i++) buffer_release(&scan.workers[i].storage);
  free(scan.workers);
  free(scan.slots);
  return status;
}
