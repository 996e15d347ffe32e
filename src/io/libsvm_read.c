/* A LIBSVM file to a data set. Each thread parses a piece into scratch arrays that stay in its cache, then copies
 * the rows to an arena of its own at their exact size. */
#include "io/libsvm_read.h"

#include "base/integers.h"
#include "data/survey.h"
#include "io/file_error.h"
#include "io/libsvm_parse.h"

#include <stdlib.h>

typedef struct {
  parsed_rows rows;
  arena storage;
} reader_worker;

typedef struct {
  OWN_CACHE_LINE row_block block;
  int64_t columns;
  number_survey survey;
  qid_lines qids;
  buffer jumps;
} stored_piece;

typedef struct {
  input_file *input;
  treadle_dataset *dataset;
  reader_worker *workers;
  stored_piece *slots;
  qid_lines qids;
} dataset_reader;

static void store_piece(void *job, const pipeline_task *task, const text_piece *piece, piece_outcome *outcome) {
  dataset_reader *reader = job;
  reader_worker *worker = &reader->workers[task->worker];
  stored_piece *stored = &reader->slots[task->slot];
  parsed_rows *rows = &worker->rows;
  libsvm_parse(piece, true, rows, outcome);
  const buffer spare = stored->jumps; /* the worker moves on before the commit, so the two trade buffers */
  *stored = (stored_piece){rows->block, rows->columns, rows->survey, rows->qids, rows->jumps};
  rows->jumps = spare;
  if (outcome->out_of_memory || stored->block.rows == 0) return;
  if (!block_store(&stored->block, &worker->storage)) run_out_of_memory(outcome);
}

/* A jump past the piece's last row is left to the next piece, whose first line implies it. */
static treadle_status append_lines(const input_file *input, const stored_piece *stored, treadle_dataset *dataset) {
  const line_jump *jumps = (const line_jump *)stored->jumps.bytes;
  const int64_t count = stored->jumps.length / (int64_t)sizeof *jumps;
  if (count == 0 || jumps[0].row > 0) TRY(dataset_set_line(input->context, dataset, dataset->rows, input->lines + 1));
  for (int64_t i = 0; i < count && jumps[i].row < stored->block.rows; i++)
    TRY(dataset_set_line(input->context, dataset, dataset->rows + jumps[i].row, input->lines + jumps[i].line));
  return TREADLE_OK;
}

static treadle_status append_piece(void *job, int slot) {
  dataset_reader *reader = job;
  const stored_piece *stored = &reader->slots[slot];
  const input_file *input = reader->input;
  treadle_dataset *dataset = reader->dataset;
  if (stored->block.rows == 0) return TREADLE_OK;
  if (dataset->rows + stored->block.rows > MOST_ROWS)
    return FAIL(input->context, TREADLE_ERROR_INPUT, "%s: more than %" PRId64 " rows", input->name, MOST_ROWS);
  TRY(libsvm_check_qids(input, &stored->qids, &reader->qids));
  TRY(append_lines(input, stored, dataset));
  dataset->columns = greatest(dataset->columns, stored->columns);
  survey_extend(&dataset->survey, &stored->survey, input->lines);
  return dataset_append(input->context, dataset, &stored->block);
}

static treadle_status read_rows(input_file *input, int64_t piece_bytes, treadle_dataset *dataset) {
  int threads = scan_threads(input, piece_bytes), slots = pipeline_slots(threads);
  dataset_reader reader = {.input = input,
                           .dataset = dataset,
                           .workers = pipeline_allocate(threads, sizeof *reader.workers),
                           .slots = pipeline_allocate(slots, sizeof *reader.slots)};
  const text_consumer consumer = {&reader, "read", piece_bytes, threads, store_piece, append_piece};
  treadle_status status = reader.workers && reader.slots ? scan_text(input, &consumer) : OUT_OF_MEMORY(input->context);
  for (int i = 0; reader.workers && i < threads; i++) {
    parsed_rows_release(&reader.workers[i].rows);
    arena_adopt(&dataset->storage, &reader.workers[i].storage);
  }
  for (int i = 0; reader.slots && i < slots; i++) buffer_release(&reader.slots[i].jumps);
  free(reader.workers);
  free(reader.slots);
  return status == TREADLE_OK && dataset->rows == 0 ? libsvm_refuse_no_rows(input) : status;
}

/* NULL if none was given. */
static const char *option_for_tables(const treadle_read_options *options) {
  if (options->label) return "--label";
  if (options->ignored_count > 0) return "--ignore";
  if (options->categorical_count > 0) return "--categorical";
  return options->missing != TREADLE_MISSING_REFUSE ? "--missing" : NULL;
}

treadle_status libsvm_read(input_file *input, const treadle_read_options *options, int64_t piece_bytes,
                           treadle_dataset *dataset) {
  const char *option = options->like ? NULL : option_for_tables(options);
  if (option)
    return FAIL(input->context, TREADLE_ERROR_ARGUMENT,
                "%s: %s is for the columns of a table such as CSV, but this file is LIBSVM text", input->name, option);
  return read_rows(input, piece_bytes, dataset);
}
