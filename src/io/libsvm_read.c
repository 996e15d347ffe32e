/* A LIBSVM file to a data set. Each thread parses a piece into scratch arrays that stay in its cache, then copies
 * the rows to an arena of its own at their exact size. */
#include "io/libsvm_read.h"

#include "base/integers.h"
#include "data/survey.h"
#include "io/file_error.h"
#include "io/libsvm_parse.h"

#include <stdlib.h>

/* Text and rows together about fill a second-level cache, and a block is still long enough to upload by itself. */
enum { PIECE_BYTES = 1 << 20 };

typedef struct {
  libsvm_rows rows;
  arena storage;
} reader_worker;

typedef struct {
  OWN_CACHE_LINE row_block block;
  int64_t columns;
  number_survey survey;
} stored_piece;

typedef struct {
  input_file *input;
  treadle_dataset *dataset;
  reader_worker *workers;
  stored_piece *slots;
} dataset_reader;

static void store_piece(void *job, const pipeline_task *task, const text_piece *piece, piece_outcome *outcome) {
  dataset_reader *reader = job;
  reader_worker *worker = &reader->workers[task->worker];
  stored_piece *stored = &reader->slots[task->slot];
  libsvm_parse(piece, true, &worker->rows, outcome);
  *stored = (stored_piece){worker->rows.block, worker->rows.columns, worker->rows.survey};
  if (outcome->out_of_memory || stored->block.rows == 0) return;
  if (!block_store(&stored->block, &worker->storage)) run_out_of_memory(outcome);
}

static treadle_status append_piece(void *job, int slot) {
  const dataset_reader *reader = job;
  const stored_piece *stored = &reader->slots[slot];
  const input_file *input = reader->input;
  treadle_dataset *dataset = reader->dataset;
  if (stored->block.rows == 0) return TREADLE_OK;
  if (dataset->rows + stored->block.rows > MOST_ROWS)
    return FAIL(input->context, TREADLE_ERROR_INPUT, "%s: more than %" PRId64 " rows", input->name, MOST_ROWS);
  dataset->columns = greatest(dataset->columns, stored->columns);
  survey_extend(&dataset->survey, &stored->survey, input->lines);
  return dataset_append(input->context, dataset, &stored->block);
}

static treadle_status read_rows(input_file *input, int64_t piece_bytes, treadle_dataset *dataset) {
  int threads = scan_threads(input, piece_bytes);
  dataset_reader reader = {input, dataset, pipeline_allocate(threads, sizeof *reader.workers),
                           pipeline_allocate(pipeline_slots(threads), sizeof *reader.slots)};
  const text_consumer consumer = {&reader, "read", piece_bytes, threads, store_piece, append_piece};
  treadle_status status = reader.workers && reader.slots ? scan_text(input, &consumer) : OUT_OF_MEMORY(input->context);
  for (int i = 0; reader.workers && i < threads; i++) {
    libsvm_rows_release(&reader.workers[i].rows);
    arena_adopt(&dataset->storage, &reader.workers[i].storage);
  }
  free(reader.workers);
  free(reader.slots);
  return status == TREADLE_OK && dataset->rows == 0 ? libsvm_refuse_no_rows(input) : status;
}

treadle_status libsvm_read(treadle_context *context, const char *path, int64_t piece_bytes, treadle_dataset **dataset) {
  input_file input;
  treadle_dataset *made = NULL;
  treadle_status status = input_open(context, path, &input);
  if (status == TREADLE_OK) status = dataset_create(context, input.name, &made);
  if (status == TREADLE_OK) status = read_rows(&input, piece_bytes, made);
  input_close(&input);
  if (status != TREADLE_OK) treadle_dataset_destroy(made);
  *dataset = status == TREADLE_OK ? made : NULL;
  return status;
}

treadle_status treadle_dataset_read(treadle_context *context, const char *path, treadle_dataset **dataset) {
  return libsvm_read(context, path, PIECE_BYTES, dataset);
}
