/* Scoring a file in bounded memory. On the CPU a thread parses, scores and formats a piece, and the calling thread
 * writes it. Only the calling thread may use the GPU, so there the others just parse. */
#include "backend/scorer.h"
#include "base/error.h"
#include "base/integers.h"
#include "base/memory.h"
#include "data/solvers.h"
#include "io/format_number.h"
#include "io/libsvm_parse.h"
#include "io/model_write.h"
#include "io/output_file.h"
#include "train/predict_row.h"
#include "train/predict_tally.h"

#include <stdio.h>
#include <stdlib.h>

enum {
  PIECE_BYTES = 256 << 10,     /* stays in cache with its rows, and shares even a small file among the threads */
  MOST_PIECE_SCORES = 4 << 20, /* with many classes the pieces shrink, or short rows would swell into gigabytes */
  SHORTEST_ROW = sizeof "1\n" - 1
};

typedef struct {
  OWN_CACHE_LINE buffer text;
  buffer scores; /* of double */
  tally counts;
} scored_piece;

typedef struct {
  treadle_context *context;
  const treadle_model *model;
  bool probabilities;
  gpu_scorer *gpu; /* NULL on the CPU */
  input_file input;
  output_file output;
  libsvm_rows *rows; /* by worker on the CPU; by slot when they wait for the GPU */
  scored_piece *slots;
  tally counts;
} predictor;

static bool reserve_scores(scored_piece *piece, int64_t count) {
  return buffer_reserve(&piece->scores, count * (int64_t)sizeof(double));
}

/* Counts a row and formats its line. The piece's scores start with room for its probabilities. */
static bool record_row(const predictor *job, double prediction, double label, const double *scores,
                       scored_piece *piece) {
  int listed = job->probabilities ? job->model->classes : 0;
  double *probabilities = (double *)piece->scores.bytes;
  if (!buffer_reserve(&piece->text, (listed + INT64_C(1)) * (NUMBER_BYTES + 1))) return false;
  if (listed) treadle_predict_probabilities(job->model, scores, probabilities);
  char *text = format_number(buffer_end(&piece->text), prediction, listed ? DEFAULT_PRECISION : FULL_PRECISION);
  for (int i = 0; i < listed; i++) {
    *text++ = ' ';
    text = format_number(text, probabilities[i], DEFAULT_PRECISION);
  }
  *text++ = '\n';
  piece->text.length = text - piece->text.bytes;
  tally_row(&piece->counts, prediction, label);
  return true;
}

static bool score_on_cpu(const predictor *job, const row_block *block, scored_piece *piece) {
  if (!reserve_scores(piece, job->model->classes)) return false;
  double *scores = (double *)piece->scores.bytes;
  for (int64_t row = 0; row < block->rows; row++) {
    int64_t first = block->start[row];
    double prediction = treadle_predict_row(job->model, block->start[row + 1] - first, block->column + first,
                                            block->value ? block->value + first : NULL, scores);
    if (!record_row(job, prediction, block->label[row], scores, piece)) return false;
  }
  return true;
}

static treadle_status score_on_gpu(const predictor *job, const row_block *block, scored_piece *piece) {
  const treadle_model *model = job->model;
  if (block->rows == 0) return TREADLE_OK;
  if (!reserve_scores(piece, model->classes + block->rows * model->columns)) return OUT_OF_MEMORY(job->context);
  double *scores = (double *)piece->scores.bytes + model->classes;
  TRY(gpu_scorer_run(job->gpu, block, scores));
  for (int64_t row = 0; row < block->rows; row++, scores += model->columns)
    if (!record_row(job, predict_from_sums(model, scores), block->label[row], scores, piece))
      return OUT_OF_MEMORY(job->context);
  return TREADLE_OK;
}

static void score_piece(void *state, const pipeline_task *task, const text_piece *text, piece_outcome *outcome) {
  const predictor *job = state;
  libsvm_rows *rows = &job->rows[job->gpu ? task->slot : task->worker];
  scored_piece *piece = &job->slots[task->slot];
  piece->text.length = 0;
  piece->counts = (tally){0};
  libsvm_parse(text, false, rows, outcome);
  if (job->gpu || outcome->out_of_memory) return;
  if (!score_on_cpu(job, &rows->block, piece)) run_out_of_memory(outcome);
}

static treadle_status write_piece(void *state, int slot) {
  predictor *job = state;
  scored_piece *piece = &job->slots[slot];
  if (job->gpu) TRY(score_on_gpu(job, &job->rows[slot].block, piece));
  tally_merge(&job->counts, &piece->counts);
  return output_write(&job->output, piece->text.bytes, piece->text.length);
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
    libsvm_rows_release(&job->rows[slot]);
    buffer_release(&job->slots[slot].text);
    buffer_release(&job->slots[slot].scores);
  }
  free(job->rows);
  free(job->slots);
  return status == TREADLE_OK && job->counts.rows == 0 ? libsvm_refuse_no_rows(&job->input) : status;
}

static treadle_status write_heading(predictor *job) {
  buffer text = {0};
  bool fits = append_labels(&text, "labels", job->model) && buffer_append(&text, "\n", 1);
  treadle_status status = fits ? output_write(&job->output, text.bytes, text.length) : OUT_OF_MEMORY(job->context);
  buffer_release(&text);
  return status;
}

static treadle_status write_predictions(predictor *job, const char *output_path) {
  if (job->context->device == DEVICE_GPU) TRY(gpu_scorer_create(job->context, job->model, &job->gpu));
  TRY(output_open(job->context, output_path, &job->output));
  treadle_status status = job->probabilities ? write_heading(job) : TREADLE_OK;
  if (status == TREADLE_OK) status = score_pieces(job);
  return output_finish(&job->output, status);
}

static void fill_report(const predictor *job, treadle_predict_report *report) {
  treadle_predict_report full = TREADLE_PREDICT_REPORT_INIT;
  tally_report(&job->counts, &full);
  snprintf(full.device, sizeof full.device, job->gpu ? "gpu:%d" : "cpu", job->context->gpu_number);
  copy_versioned(report, &full);
}

treadle_status treadle_predict_file(treadle_context *context, const treadle_model *model, const char *data_path,
                                    const char *output_path, const treadle_predict_options *options,
                                    treadle_predict_report *report) {
  treadle_predict_options chosen = TREADLE_PREDICT_OPTIONS_INIT;
  copy_versioned(&chosen, options);
  if (chosen.probabilities && !treadle_model_has_probabilities(model))
    return FAIL(context, TREADLE_ERROR_ARGUMENT,
                "only logistic regression (-s 0, 6 or 7) gives probabilities, and this model is %s (-s %d)",
                solver_numbered(model->kind.solver)->name, (int)model->kind.solver);

  predictor job = {.context = context, .model = model, .probabilities = chosen.probabilities};
  treadle_status status = input_open(context, data_path, &job.input);
  if (status == TREADLE_OK) status = write_predictions(&job, output_path);
  if (status == TREADLE_OK) fill_report(&job, report);
  if (job.gpu) gpu_scorer_destroy(job.gpu);
  input_close(&job.input);
  return status;
}
