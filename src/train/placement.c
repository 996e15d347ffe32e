#include "train/placement.h"

#include "backend/gpu.h"
#include "base/error.h"
#include "base/ranks.h"
#include "linalg/matrix.h"
#include "train/descent/descent.h"
#include "train/methods.h"
#include "train/room.h"

/* What CUDA adds to a process, and the part of that which comes before the first kernel. */
#define GPU_EXTRA_SECONDS 0.26
#define GPU_START_SECONDS 0.2
/* A pair of products on a matrix that is small for the GPU, which then waits on launches. */
#define GPU_PAIR_SECONDS 1e-4

/* One CPU thread's time for a pair of products and the vector work around it. */
#define SECONDS_AN_ENTRY 1.6e-9
#define SECONDS_A_FAR_ENTRY 5.5e-9 /* where even the shorter vector is too long for the cache */
#define CACHED_NUMBERS 1e6
#define SECONDS_A_CELL 0.4e-9
#define SECONDS_AN_ELEMENT 3e-9
/* To store a wide matrix by columns, which few threads can share. */
#define SECONDS_A_WIDE_COLUMN 1.7e-7
#define DESCENT_PASS_PAIRS 2.5   /* what a pass of descent costs, since it takes the rows in random order */
#define FURTHER_COLUMN_SHARE 0.2 /* of the first column's cost, since the matrix is read once for all */
#define THREAD_EXPONENT 0.75     /* threads share the memory's bandwidth: 16 do the work of 8 */

enum {
  /* What an easy fit costs in pairs, reading included. Dense columns are more alike, which slows the solver. */
  EASY_SPARSE_PAIRS = 40,
  EASY_DENSE_PAIRS = 100,
  EASY_DESCENT_PASSES = 12,
  TEXT_BYTES_AN_ENTRY = 16 /* on the high side, so that a guess from the file's size errs toward the CPU */
};

/* Newton's steps are more where the curvature jumps or weights are pinned at 0, and more again where the slope jumps.
 */
#define PIECEWISE_HARDNESS 2.5
#define KINKED_HARDNESS 5.0

static double hardness_of(const treadle_train_options *options, loss_smoothness smoothness) {
  if (smoothness == LOSS_KINKED || method_is_bundle(options->method)) return KINKED_HARDNESS;
  return smoothness == LOSS_PIECEWISE || options->l1_ratio > 0 ? PIECEWISE_HARDNESS : 1;
}

static double cpu_pair_seconds(const job_size *size, int threads, int width) {
  double entry_seconds = fmin(size->rows, size->columns) > CACHED_NUMBERS ? SECONDS_A_FAR_ENTRY : SECONDS_AN_ENTRY;
  double matrix_seconds = size->dense ? size->rows * size->columns * SECONDS_A_CELL : size->entries * entry_seconds;
  double vector_seconds = (size->rows + size->columns) * SECONDS_AN_ELEMENT;
  return (matrix_seconds * (1 + FURTHER_COLUMN_SHARE * (width - 1)) + vector_seconds * width) /
         pow(threads, THREAD_EXPONENT);
}

static double easy_pairs(const job_size *size) {
  return (size->dense ? EASY_DENSE_PAIRS : EASY_SPARSE_PAIRS) * size->hardness;
}

static bool gpu_pays(const job_size *size, int threads, int width) {
  double storing_seconds = size->columns > WIDE_RATIO * size->rows ? size->columns * SECONDS_A_WIDE_COLUMN : 0;
  return storing_seconds +
             size->rounds * easy_pairs(size) * (cpu_pair_seconds(size, threads, width) - GPU_PAIR_SECONDS) >
         GPU_EXTRA_SECONDS;
}

/* That descent can make before the GPU would finish an easy job. Its threads take fits of their own, and do not share
 * one. It keeps a job if these are enough for an easy one, and then has as many for any. */
static double descent_passes(const job_size *size, int threads, int fit_count, int fit_width) {
  double fits = size->rounds * fit_count, busy = fmin(fits, threads);
  double turns = ceil(fits / busy) * pow(busy, 1 - THREAD_EXPONENT);
  double gpu_seconds = GPU_EXTRA_SECONDS + size->rounds * easy_pairs(size) * GPU_PAIR_SECONDS;
  return gpu_seconds / (turns * DESCENT_PASS_PAIRS * cpu_pair_seconds(size, 1, fit_width));
}

/* From the size of the text alone, so it says no if descent might keep the job. */
static bool gpu_is_foreseen(const treadle_train_options *options, int threads, int64_t text_bytes) {
  loss_smoothness smoothness = loss_is_own(options->loss) ? LOSS_SMOOTH : loss_numbered(options->loss)->smoothness;
  job_size guess = {
      .entries = (double)text_bytes / TEXT_BYTES_AN_ENTRY, .rounds = 1, .hardness = hardness_of(options, smoothness)};
  if (options->method == TREADLE_METHOD_DESCENT || !gpu_pays(&guess, threads, 1)) return false;
  return options->method != TREADLE_METHOD_AUTO || descent_passes(&guess, threads, 1, 1) < EASY_DESCENT_PASSES;
}

void treadle_train_warm_up_for(treadle_context *context, const treadle_train_options *options, int64_t text_bytes) {
  treadle_train_options taken;
  if (context->device == DEVICE_CPU || train_options_take(context, options, &taken) != TREADLE_OK) return;
  if (context->device == DEVICE_GPU || (gpu_is_foreseen(&taken, context->threads, text_bytes) && gpu_is_installed()))
    gpu_start(context);
}

void treadle_train_warm_up(treadle_context *context, int64_t text_bytes) {
  treadle_train_options easiest = TREADLE_TRAIN_OPTIONS_INIT;
  easiest.loss = TREADLE_LOSS_LOGISTIC;
  treadle_train_warm_up_for(context, &easiest, text_bytes);
}

static bool fall_back(placement *place) {
  if (place->needs_gpu) return false;
  notify(place->context, TREADLE_NOTE, "%s; using the CPU", place->context->message);
  place->chosen = &place->cpu.base;
  return true;
}

static bool is_of_card(treadle_status status) {
  return status == TREADLE_ERROR_DEVICE || status == TREADLE_ERROR_DEVICE_MEMORY;
}

/* Streamed rows take memory on the host too. */
bool placement_may_retreat(const placement *place, treadle_status status) {
  return place->chosen != &place->cpu.base && (is_of_card(status) || (status == TREADLE_ERROR_MEMORY && place->room));
}

/* Whether a matrix kept within less room than before would still be worth having on the card. */
static bool narrow_room(placement *place, const train_problem *problem, int block_width) {
  treadle_context *context = place->context;
  room_request request = {block_width, .failed = place->room, .is_demanded = place->needs_gpu};
  if (dataset_is_on_card(problem->data) || gpu_free_bytes(context, &request.unused) != TREADLE_OK) return false;
  matrix_source source = matrix_source_of(problem->data, problem->options.bias);
  source.room = room_for_matrix(problem, &request);
  if (source.room == 0) return false;
  place->room = source.room;
  if (place->needs_gpu) return true;
  number_type type = problem_precision(problem, &(matrix){.double_only = source.raw});
  return GPU_PAIR_SECONDS + gpu_split_seconds(context, &source, type, place->width) <
         cpu_pair_seconds(&place->size, context->threads, place->width);
}

bool placement_retreat(placement *place, const train_problem *problem, int block_width, treadle_status status) {
  return (status == TREADLE_ERROR_DEVICE_MEMORY && narrow_room(place, problem, block_width)) || fall_back(place);
}

static treadle_status move_to_gpu(placement *place) {
  place->may_hand_over = false;
  treadle_status status = gpu_open(place->context, &place->chosen);
  return is_of_card(status) && fall_back(place) ? TREADLE_OK : status;
}

/* Narrow models go side by side, in fewer rounds. Returns the width of those. */
static int share_blocks(job_size *size, int width) {
  int together = (int)fmax(1, fmin(size->rounds, (double)MOST_WIDTH / width));
  size->rounds /= together;
  return width * together;
}

treadle_status placement_choose(treadle_context *context, const train_problem *problem, double rounds,
                                placement *place) {
  const treadle_dataset *data = problem->data;
  job_size size = {.rows = (double)data->rows,
                   .columns = (double)least(data->columns, data->entries),
                   .entries = (double)data->entries,
                   .rounds = rounds,
                   .hardness = hardness_of(&problem->options, problem->smoothness)};
  size.dense = size.entries >= DENSE_SHARE * size.rows * size.columns;
  *place =
      (placement){.context = context, .chosen = &place->cpu.base, .is_fixed = ranks_are_many(context), .size = size};
  cpu_open(context, &place->cpu);
  bool must_descend = problem->options.method == TREADLE_METHOD_DESCENT;
  if (must_descend) TRY(descent_check(context, problem));
  place->width = problem->model->columns;
  if (!method_is_bundle(problem->options.method) && !loss_ties_classes(problem->options.loss))
    place->width = share_blocks(&place->size, place->width);
  place->needs_gpu = context->device == DEVICE_GPU || dataset_is_on_card(data);
  if (place->needs_gpu) return move_to_gpu(place);
  place->descends = must_descend || (problem->method_is_auto && !place->is_fixed &&
                                     descent_suits(problem, rounds * problem->fit_count, context->threads));
  place->descent_passes = INFINITY;
  if (must_descend || context->device == DEVICE_CPU || !gpu_is_installed()) return TREADLE_OK;

  place->gpu_pays = gpu_pays(&place->size, context->threads, place->width);
  place->may_hand_over =
      !place->is_fixed && cpu_pair_seconds(&size, context->threads, place->width) > 2 * GPU_PAIR_SECONDS;
  place->descent_passes = descent_passes(&size, context->threads, problem->fit_count, problem->fit_width);
  place->descends &= place->descent_passes >= EASY_DESCENT_PASSES;
  return place->descends ? TREADLE_OK : placement_leave_descent(place);
}

treadle_status placement_leave_descent(placement *place) {
  place->descends = false;
  return place->gpu_pays ? move_to_gpu(place) : TREADLE_OK;
}

/* A fit that outlasts an easy one, and is no longer short, starts CUDA. It goes on meanwhile, and then moves. */
void placement_count_pair(placement *place, int width) {
  place->products++;
  if (!place->may_hand_over) return;
  double seconds = cpu_pair_seconds(&place->size, place->context->threads, width);
  place->cpu_seconds += seconds;
  if ((double)place->products <= easy_pairs(&place->size) || place->cpu_seconds < GPU_EXTRA_SECONDS / 2) return;
  gpu_start(place->context);
  place->starting_seconds += seconds;
  if (place->starting_seconds > GPU_START_SECONDS && move_to_gpu(place) != TREADLE_OK) place->chosen = &place->cpu.base;
}
