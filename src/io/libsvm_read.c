/* A LIBSVM file to a data set. Each thread parses a piece into scratch arrays that stay in its cache, then copies
 * the rows to an arena of its own at their exact size. */
#include "io/libsvm_read.h"

#include "base/integers.h"
#include "io/file_error.h"
#include "io/libsvm_base.h"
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
  int64_t index_zero_line;
  buffer jumps;
} stored_piece;

typedef struct {
  input_file *input;
  treadle_dataset *dataset;
  reader_worker *workers;
  stored_piece *slots;
  const treadle_dataset *like; /* whose base is taken; NULL if the file is to tell */
  libsvm_findings *found;
} dataset_reader;

static void store_piece(void *job, const pipeline_task *task, const text_piece *piece, piece_outcome *outcome) {
  dataset_reader *reader = job;
  reader_worker *worker = &reader->workers[task->worker];
  stored_piece *stored = &reader->slots[task->slot];
  parsed_rows *rows = &worker->rows;
  libsvm_parse(piece, true, rows, outcome);
  if (reader->like && !outcome->out_of_memory) libsvm_apply_base(rows, reader->like->schema.zero_based);
  const buffer spare = stored->jumps; /* the worker moves on before the commit, so the two trade buffers */
  *stored = (stored_piece){rows->block, rows->columns, rows->survey, rows->qids, rows->index_zero_line, rows->jumps};
  rows->jumps = spare;
  if (outcome->out_of_memory || stored->block.rows == 0) return;
  if (!block_store(&stored->block, &worker->storage)) run_out_of_memory(outcome);
}

static treadle_status append_piece(void *job, int slot) {
  dataset_reader *reader = job;
  const stored_piece *stored = &reader->slots[slot];
  const input_file *input = reader->input;
  treadle_dataset *dataset = reader->dataset;
  if (stored->block.rows == 0) return TREADLE_OK;
  TRY(libsvm_check_qids(input, &stored->qids, &reader->found->qids));
  if (!reader->found->index_zero_line && stored->index_zero_line)
    reader->found->index_zero_line = input->lines + stored->index_zero_line;
  dataset->columns = greatest(dataset->columns, stored->columns);
  return append_stored_rows(input, &stored->block, &stored->jumps, &stored->survey, dataset);
}

static treadle_status read_rows(input_file *input, const treadle_dataset *like, int64_t piece_bytes,
                                treadle_dataset *dataset, libsvm_findings *found) {
  int threads = scan_threads(input, piece_bytes), slots = pipeline_slots(threads);
  dataset_reader reader = {.input = input,
                           .dataset = dataset,
                           .like = like,
                           .found = found,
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
  return status;
}

/* NULL if none was given. */
static const char *option_for_tables(const treadle_read_options *options) {
  if (options->label) return "--label";
  if (options->ignored_count > 0) return "--ignore";
  if (options->categorical_count > 0) return "--categorical";
  return options->missing != TREADLE_MISSING_REFUSE ? "--missing" : NULL;
}

treadle_status libsvm_read_rows(input_file *input, const treadle_read_options *options, int64_t piece_bytes,
                                treadle_dataset *dataset, libsvm_findings *found) {
  const char *option = options->like ? NULL : option_for_tables(options);
  if (option)
    return FAIL(input->context, TREADLE_ERROR_ARGUMENT,
                "%s: %s is for the columns of a table such as CSV, but this file is LIBSVM text", input->name, option);
  return read_rows(input, options->like, piece_bytes, dataset, found);
}

treadle_status libsvm_read(input_file *input, const treadle_read_options *options, int64_t piece_bytes,
                           treadle_dataset *dataset) {
  const treadle_dataset *like = options->like;
  libsvm_findings found = {0};
  TRY(libsvm_read_rows(input, options, piece_bytes, dataset, &found));
  if (dataset->rows == 0) return libsvm_refuse_no_rows(input);
  if (like)
    libsvm_warn_of_base(input, like->schema.zero_based, like->columns, dataset->columns, found.index_zero_line);
  else if (found.index_zero_line)
    libsvm_count_from_zero(input->context, dataset);
  return libsvm_check_width(input->context, dataset);
}
