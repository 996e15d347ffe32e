/* Scoring a file, piece by piece. On the CPU a thread parses, scores, measures and formats a piece, and the calling
 * thread writes it. Only the calling thread may use the GPU, so there the others just parse. */
#include "backend/scorer.h"
#include "base/error.h"
#include "base/integers.h"
#include "base/memory.h"
#include "io/format_number.h"
#include "io/libsvm_parse.h"
#include "io/model_write.h"
#include "io/output_file.h"
#include "train/metric_tally.h"
#include "train/predict_row.h"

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
  metric_tally counts;
  qid_lines qids;
} scored_piece;

typedef struct {
  treadle_context *context;
  const treadle_model *model;
  bool probabilities, decision_values;
  metric_plan plan;
  gpu_scorer *gpu; /* NULL on the CPU */
  input_file input;
  output_file output;
  parsed_rows *rows; /* by worker on the CPU; by slot when they wait for the GPU */
  scored_piece *slots;
  metric_tally counts;
  qid_lines qids;
} predictor;

static double *room_for_numbers(buffer *run, int64_t count) {
  return buffer_reserve(run, count * (int64_t)sizeof(double)) ? (double *)run->bytes : NULL;
}

static bool append_prediction(buffer *text, double prediction, const double *listed, int count, int precision) {
  if (!buffer_reserve(text, (count + INT64_C(1)) * (NUMBER_BYTES + 1))) return false;
  char *end = format_number(buffer_end(text), prediction, precision);
  for (int i = 0; i < count; i++) {
    *end++ = ' ';
    end = format_number(end, listed[i], precision);
  }
  *end++ = '\n';
  text->length = end - text->bytes;
  return true;
}

static bool format_row(const predictor *job, double prediction, const double *decisions, scored_piece *piece) {
  const treadle_model *model = job->model;
  if (!job->probabilities)
    return append_prediction(&piece->text, prediction, decisions, job->decision_values ? model->columns : 0,
                             FULL_PRECISION);
  double *probabilities = room_for_numbers(&piece->probabilities, model->classes);
  return probabilities && treadle_predict_probabilities(model, decisions, probabilities) &&
         append_prediction(&piece->text, prediction, probabilities, model->classes, DEFAULT_PRECISION);
}

static bool record_rows(const predictor *job, const row_block *block, const double *predictions,
                        const double *decisions, scored_piece *piece) {
  for (int64_t row = 0; row < block->rows; row++)
    if (!format_row(job, predictions[row], decisions + row * job->model->columns, piece)) return false;
  const scored_rows scored = {block->rows, block->label, predictions, decisions, block->group};
  return metric_tally_add(&job->plan, &piece->counts, &scored);
}

static bool score_on_cpu(const predictor *job, const row_block *block, scored_piece *piece) {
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
  return record_rows(job, block, predictions, decisions, piece);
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

static treadle_status score_on_gpu(const predictor *job, const row_block *block, scored_piece *piece) {
  const treadle_model *model = job->model;
  if (block->rows == 0) return TREADLE_OK;
  double *predictions = room_for_numbers(&piece->predictions, block->rows);
  double *decisions = room_for_numbers(&piece->decisions, block->rows * model->columns);
  if (!predictions || !decisions) return OUT_OF_MEMORY(job->context);
  TRY(sum_on_gpu(job, *block, piece, decisions));
  for (int64_t row = 0; row < block->rows; row++)
    predictions[row] = predict_from_sums(model, decisions + row * model->columns);
  return record_rows(job, block, predictions, decisions, piece) ? TREADLE_OK : OUT_OF_MEMORY(job->context);
}

static void score_piece(void *state, const pipeline_task *task, const text_piece *text, piece_outcome *outcome) {
  const predictor *job = state;
  parsed_rows *rows = &job->rows[job->gpu ? task->slot : task->worker];
  scored_piece *piece = &job->slots[task->slot];
  piece->text.length = 0;
  libsvm_parse(text, false, rows, outcome);
  piece->qids = rows->qids;
  if (job->gpu || outcome->out_of_memory) return;
  if (!score_on_cpu(job, &rows->block, piece)) run_out_of_memory(outcome);
}

static treadle_status write_piece(void *state, int slot) {
  predictor *job = state;
  scored_piece *piece = &job->slots[slot];
  if (job->plan.keeps_groups) TRY(libsvm_check_qids(&job->input, &piece->qids, &job->qids));
  if (job->gpu) TRY(score_on_gpu(job, &job->rows[slot].block, piece));
  if (!metric_tally_absorb(&job->plan, &job->counts, &piece->counts)) return OUT_OF_MEMORY(job->context);
  return output_write(&job->output, piece->text.bytes, piece->text.length);
}

static void release_piece(scored_piece *piece) {
  buffer_release(&piece->text);
  buffer_release(&piece->places);
  buffer_release(&piece->decisions);
  buffer_release(&piece->predictions);
  buffer_release(&piece->probabilities);
  metric_tally_release(&piece->counts);
}

static treadle_status score_pieces(predictor *job) {
  int64_t piece_bytes = least(PIECE_BYTES, divide_up(MOST_PIECE_SCORES, job->model->classes) * SHORTEST_ROW);
  int threads = scan_threads(&job->input, piece_bytes), slots = pipeline_slots(threads);
  job->rows = pipeline_allocate(slots, sizeof *job->rows);
  job->slots = pipeline_allocate(slots, sizeof *job->slots);
  const text_consumer consumer = {job, "predict", piece_bytes, threads, score_piece, write_piece};
  bool allocated = job->rows && job->slots;
  treadle_status status = allocated ? scan_text(&job->input, &consumer) : OUT_OF_MEMORY(job->context);
  for (int slot = 0; allocated && slot < slots; slot++) {
    parsed_rows_release(&job->rows[slot]);
    release_piece(&job->slots[slot]);
  }
  free(job->rows);
  free(job->slots);
  return status == TREADLE_OK && job->counts.basic.rows == 0 ? libsvm_refuse_no_rows(&job->input) : status;
}

static treadle_status write_heading(predictor *job) {
  buffer text = {0};
  bool fits = append_labels(&text, "labels", job->model) && buffer_append(&text, "\n", 1);
  treadle_status status = fits ? output_write(&job->output, text.bytes, text.length) : OUT_OF_MEMORY(job->context);
  buffer_release(&text);
  return status;
}

static treadle_status fill_report(const predictor *job, treadle_predict_report *report) {
  snprintf(report->device, sizeof report->device, job->gpu ? "gpu:%d" : "cpu", job->context->gpu_number);
  return metric_tally_report(job->context, &job->plan, &job->counts, report);
}

static treadle_status write_predictions(predictor *job, const char *output_path, treadle_predict_report *report) {
  if (job->context->device == DEVICE_GPU) TRY(gpu_scorer_create(job->context, job->model, &job->gpu));
  TRY(output_open(job->context, output_path, &job->output));
  bool lists_classes = job->model->labels && (job->probabilities || job->decision_values);
  treadle_status status = lists_classes ? write_heading(job) : TREADLE_OK;
  if (status == TREADLE_OK) status = score_pieces(job);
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
                   .decision_values = chosen.decision_values};
  TRY(check_listing(context, model, &chosen));
  TRY(metric_plan_make(context, model, chosen.metrics, chosen.metric_count, &job.plan));

  treadle_predict_report full = TREADLE_PREDICT_REPORT_INIT;
  treadle_status status = input_open(context, data_path, &job.input);
  if (status == TREADLE_OK) status = write_predictions(&job, output_path, &full);
  if (status == TREADLE_OK) copy_versioned(report, &full);
  if (job.gpu) gpu_scorer_destroy(job.gpu);
  metric_tally_release(&job.counts);
  return input_finish(&job.input, status);
}
