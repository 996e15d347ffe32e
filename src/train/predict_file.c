/* Scoring a file, piece by piece. On the CPU a thread parses, scores, measures and formats a piece, and the calling
 * thread writes it. Only the calling thread may use the GPU, so there the others just parse. */
#include "backend/scorer.h"
#include "base/error.h"
#include "base/integers.h"
#include "base/memory.h"
#include "io/libsvm_base.h"
#include "io/libsvm_parse.h"
#include "io/output_file.h"
#include "io/row_source.h"
#include "train/predict_row.h"
#include "train/predict_score.h"
#include "train/predict_text.h"

#include <stdio.h>
#include <stdlib.h>

enum {
  PIECE_BYTES = 256 << 10,     /* stays in cache with its rows, and shares even a small file among the threads */
  MOST_PIECE_SCORES = 4 << 20, /* with many classes the pieces shrink, or short rows would swell into gigabytes */
  SHORTEST_ROW = sizeof "1\n" - 1
};

typedef struct {
  OWN_CACHE_LINE buffer text;
  buffer decisions, predictions, probabilities; /* of double; the probabilities are one row's */
  buffer places;                                /* of int32_t: for the GPU, each entry's row in a sparse model */
  prediction_score score;
  qid_lines qids;
  int64_t columns, index_zero_line;
} scored_piece;

typedef struct {
  treadle_context *context;
  const treadle_model *model;
  bool probabilities;
  prediction_style style;
  metric_plan plan;
  bool measures;   /* the rows have labels that predictions can be compared with */
  gpu_scorer *gpu; /* NULL on the CPU */
  row_source source;
  output_file output;
  parsed_rows *rows; /* by worker on the CPU; by slot when they wait for the GPU */
  scored_piece *slots;
  prediction_score score;
  qid_lines qids;
  int64_t columns, index_zero_line;
} predictor;

static double *room_for_numbers(buffer *run, int64_t count) {
  return buffer_reserve(run, count * (int64_t)sizeof(double)) ? (double *)run->bytes : NULL;
}

static bool format_row(const predictor *job, double prediction, const double *decisions, scored_piece *piece) {
  if (!job->probabilities) return append_prediction(&piece->text, &job->style, prediction, decisions);
  double *probabilities = room_for_numbers(&piece->probabilities, job->model->classes);
  return probabilities && treadle_predict_probabilities(job->model, decisions, probabilities) &&
         append_prediction(&piece->text, &job->style, prediction, probabilities);
}

static bool record_rows(const predictor *job, const parsed_rows *rows, const double *predictions,
                        const double *decisions, scored_piece *piece) {
  const row_block *block = &rows->block;
  const int64_t *kept_before = (const int64_t *)rows->drops.bytes;
  for (int64_t row = 0, drop = 0; row <= block->rows; row++) {
    for (; drop < rows->dropped && kept_before[drop] == row; drop++)
      if (!append_no_prediction(&piece->text, &job->style)) return false;
    if (row < block->rows && !format_row(job, predictions[row], decisions + row * job->model->columns, piece))
      return false;
  }
  const scored_rows scored = {block->rows, job->measures ? block->label : NULL, predictions, decisions, block->group};
  return prediction_score_add(&job->plan, &piece->score, &scored, rows->dropped);
}

static bool score_on_cpu(const predictor *job, const parsed_rows *rows, scored_piece *piece) {
  const row_block *block = &rows->block;
  const treadle_model *model = job->model;
  double *predictions = room_for_numbers(&piece->predictions, block->rows);
  double *decisions = room_for_numbers(&piece->decisions, block->rows * model->columns);
  if (!predictions || !decisions) return false;
  for (int64_t row = 0; row < block->rows; row++) {
    int64_t first = block->start[row];
    predictions[row] =
        treadle_predict_row(model, block->start[row + 1] - first, block->column + first,
                            block->value ? block->value + first : NULL, decisions + row * model->columns);
  }
  return record_rows(job, rows, predictions, decisions, piece);
}

/* The GPU holds a sparse model's rows as if they were all its features, and passes over any number beyond them. */
static treadle_status sum_on_gpu(const predictor *job, row_block block, scored_piece *piece, double *sums) {
  if (model_is_sparse(job->model)) {
    if (!buffer_reserve(&piece->places, block_entries(&block) * (int64_t)sizeof(int32_t)))
      return OUT_OF_MEMORY(job->context);
    numbering_place_all(&job->model->used, block_entries(&block), block.column, (int32_t *)piece->places.bytes);
    block.column = (const int32_t *)piece->places.bytes;
  }
  return gpu_scorer_run(job->gpu, &block, sums);
}

static treadle_status score_on_gpu(const predictor *job, const parsed_rows *rows, scored_piece *piece) {
  const row_block *block = &rows->block;
  const treadle_model *model = job->model;
  double *predictions = room_for_numbers(&piece->predictions, block->rows);
  double *decisions = room_for_numbers(&piece->decisions, block->rows * model->columns);
  if (!predictions || !decisions) return OUT_OF_MEMORY(job->context);
  if (block->rows > 0) TRY(sum_on_gpu(job, *block, piece, decisions));
  for (int64_t row = 0; row < block->rows; row++)
    predictions[row] = predict_from_sums(model, decisions + row * model->columns);
  return record_rows(job, rows, predictions, decisions, piece) ? TREADLE_OK : OUT_OF_MEMORY(job->context);
}

static void score_piece(void *state, const pipeline_task *task, const text_piece *text, piece_outcome *outcome) {
  const predictor *job = state;
  parsed_rows *rows = &job->rows[job->gpu ? task->slot : task->worker];
  scored_piece *piece = &job->slots[task->slot];
  row_source_parse(&job->source, text, rows, outcome);
  piece->qids = rows->qids;
  piece->columns = rows->columns;
  piece->index_zero_line = rows->index_zero_line;
  if (job->gpu || outcome->out_of_memory) return;
  if (!score_on_cpu(job, rows, piece)) run_out_of_memory(outcome);
}

static treadle_status write_scored(predictor *job, scored_piece *piece) {
  if (!prediction_score_absorb(&job->plan, &job->score, &piece->score)) return OUT_OF_MEMORY(job->context);
  TRY(output_write(&job->output, piece->text.bytes, piece->text.length));
  piece->text.length = 0;
  return TREADLE_OK;
}

static treadle_status write_piece(void *state, int slot) {
  predictor *job = state;
  scored_piece *piece = &job->slots[slot];
  const input_file *input = &job->source.input;
  if (job->plan.keeps_groups) TRY(libsvm_check_qids(input, &piece->qids, &job->qids));
  if (piece->index_zero_line && !job->index_zero_line) job->index_zero_line = input->lines + piece->index_zero_line;
  job->columns = greatest(job->columns, piece->columns);
  if (job->gpu) TRY(score_on_gpu(job, &job->rows[slot], piece));
  return write_scored(job, piece);
}

static void release_piece(scored_piece *piece) {
  buffer_release(&piece->text);
  buffer_release(&piece->places);
  buffer_release(&piece->decisions);
  buffer_release(&piece->predictions);
  buffer_release(&piece->probabilities);
  metric_tally_release(&piece->score.counts);
}

static treadle_status score_pieces(predictor *job) {
  int64_t piece_bytes = least(PIECE_BYTES, divide_up(MOST_PIECE_SCORES, job->model->classes) * SHORTEST_ROW);
  int threads = scan_threads(&job->source.input, piece_bytes), slots = pipeline_slots(threads);
  job->rows = pipeline_allocate(slots, sizeof *job->rows);
  job->slots = pipeline_allocate(slots, sizeof *job->slots);
  const text_consumer consumer = {job, "predict", piece_bytes, threads, score_piece, write_piece};
  bool allocated = job->rows && job->slots;
  treadle_status status = allocated ? scan_text(&job->source.input, &consumer) : OUT_OF_MEMORY(job->context);
  for (int slot = 0; allocated && slot < slots; slot++) {
    parsed_rows_release(&job->rows[slot]);
    release_piece(&job->slots[slot]);
  }
  free(job->rows);
  free(job->slots);
  TRY(status);
  if (job->source.table) {
    csv_warn_of_unseen(job->source.table, &job->source.input);
    csv_warn_of_empty_rows(job->source.table, &job->source.input);
  } else {
    libsvm_warn_of_base(&job->source.input, job->source.zero_based, treadle_model_features(job->model), job->columns,
                        job->index_zero_line);
  }
  return job->score.rows + job->score.dropped_rows == 0 ? libsvm_refuse_no_rows(&job->source.input) : TREADLE_OK;
}

/* Lists the dropped rows, from number `first` on, that come before the next block. */
static bool list_drops(const treadle_dataset *data, int64_t first, parsed_rows *rows) {
  rows->drops.length = rows->dropped = 0;
  for (int64_t drop = first; drop < data->dropped_rows; drop++, rows->dropped++) {
    const int64_t kept_before = data->dropped[drop] - drop - rows->block.first_row;
    if (kept_before > rows->block.rows) break;
    if (!buffer_append(&rows->drops, &kept_before, sizeof kept_before)) return false;
  }
  return true;
}

static treadle_status score_block(predictor *job, parsed_rows *rows, scored_piece *piece) {
  if (!list_drops(job->source.whole, job->score.dropped_rows, rows)) return OUT_OF_MEMORY(job->context);
  if (job->gpu) TRY(score_on_gpu(job, rows, piece));
  if (!job->gpu && !score_on_cpu(job, rows, piece)) return OUT_OF_MEMORY(job->context);
  TRY(write_scored(job, piece));
  return report_progress(job->context, "predict", (double)job->score.rows / (double)job->source.whole->rows);
}

static treadle_status score_whole(predictor *job) {
  const treadle_dataset *data = job->source.whole;
  scored_piece piece = {0};
  parsed_rows rows = {0};
  treadle_status status = TREADLE_OK;
  for (int64_t block = 0; status == TREADLE_OK && block < data->block_count; block++) {
    rows.block = data->blocks[block];
    status = score_block(job, &rows, &piece);
  }
  buffer_release(&rows.drops);
  release_piece(&piece);
  return status;
}

static treadle_status write_heading(predictor *job) {
  buffer text = {0};
  treadle_status status = append_prediction_heading(&text, &job->style) ? TREADLE_OK : OUT_OF_MEMORY(job->context);
  if (status == TREADLE_OK && text.length > 0) status = output_write(&job->output, text.bytes, text.length);
  buffer_release(&text);
  return status;
}

static treadle_status fill_report(const predictor *job, treadle_predict_report *report) {
  snprintf(report->device, sizeof report->device, job->gpu ? "gpu:%d" : "cpu", job->context->gpu_number);
  return prediction_score_report(job->context, &job->plan, &job->score, report);
}

static treadle_status write_predictions(predictor *job, const char *output_path, treadle_predict_report *report) {
  job->measures = job->source.has_labels && !model_ignores_labels(job->model);
  if (job->context->device == DEVICE_GPU) TRY(gpu_scorer_create(job->context, job->model, &job->gpu));
  TRY(output_open(job->context, output_path, &job->output));
  treadle_status status = write_heading(job);
  if (status == TREADLE_OK) status = job->source.whole ? score_whole(job) : score_pieces(job);
  if (status == TREADLE_OK) status = fill_report(job, report);
  return output_finish(&job->output, status);
}

static treadle_status check_listing(treadle_context *context, const treadle_model *model,
                                    const treadle_predict_options *options) {
  if (options->probabilities && options->decision_values)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "ask for probabilities (-b 1) or for decision values, not for both");
  if (options->probabilities && !treadle_model_has_probabilities(model))
    return FAIL(context, TREADLE_ERROR_ARGUMENT,
                "only logistic regression (-s 0, 6 or 7) and softmax give probabilities, and this model's loss is %s",
                treadle_loss_name(model->kind.loss));
  return TREADLE_OK;
}

treadle_status treadle_predict_file(treadle_context *context, const treadle_model *model, const char *data_path,
                                    const char *output_path, const treadle_predict_options *options,
                                    treadle_predict_report *report) {
  treadle_predict_options chosen = TREADLE_PREDICT_OPTIONS_INIT;
  copy_versioned(&chosen, options);
  predictor job = {.context = context,
                   .model = model,
                   .probabilities = chosen.probabilities,
                   .style = prediction_style_for(model, chosen.probabilities, chosen.decision_values, output_path)};
  TRY(check_listing(context, model, &chosen));
  TRY(metric_plan_make(context, model, chosen.metrics, chosen.metric_count, &job.plan));

  treadle_predict_report full = TREADLE_PREDICT_REPORT_INIT;
  treadle_status status = row_source_open(context, data_path, model, &job.source);
  if (status == TREADLE_OK) status = write_predictions(&job, output_path, &full);
  if (status == TREADLE_OK) copy_versioned(report, &full);
  if (job.gpu) gpu_scorer_destroy(job.gpu);
  metric_tally_release(&job.score.counts);
  return row_source_finish(&job.source, status);
}
