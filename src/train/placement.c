#include "train/placement.h"

#include "backend/gpu.h"
#include "base/error.h"
#include "train/descent/descent.h"
#include "train/methods.h"

/* What CUDA adds to a process, and the part of that which comes before the first kernel. */
#define GPU_EXTRA_SECONDS 0.26
#define GPU_START_SECONDS 0.2
/* A pair of products on a matrix that is small for the GPU, which then waits on launches. */
#define GPU_PAIR_SECONDS 1e-4

/* One CPU thread's time for a pair of products and the vector work around it. */
#define SECONDS_AN_ENTRY 1.6e-9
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
  EASY_KINKED_FACTOR = 3,  /* a kinked loss takes that many times the pairs of a smooth one */
  TEXT_BYTES_AN_ENTRY = 16 /* on the high side, so that a guess from the file's size errs toward the CPU */
};

static double cpu_pair_seconds(const job_size *size, int threads, int width) {
  double matrix_seconds = size->dense ? size->rows * size->columns * SECONDS_A_CELL : size->entries * SECONDS_AN_ENTRY;
  double vector_seconds = (size->rows + size->columns) * SECONDS_AN_ELEMENT;
  return (matrix_seconds * (1 + FURTHER_COLUMN_SHARE * (width - 1)) + vector_seconds * width) /
         pow(threads, THREAD_EXPONENT);
}

static int easy_pairs(const job_size *size) {
  return (size->dense ? EASY_DENSE_PAIRS : EASY_SPARSE_PAIRS) * (size->is_kinked ? EASY_KINKED_FACTOR : 1);
}

static bool gpu_pays(const job_size *size, int threads, int width) {
  double storing_seconds = size->columns > WIDE_RATIO * size->rows ? size->columns * SECONDS_A_WIDE_COLUMN : 0;
  return storing_seconds +
             size->rounds * easy_pairs(size) * (cpu_pair_seconds(size, threads, width) - GPU_PAIR_SECONDS) >
         GPU_EXTRA_SECONDS;
}

void treadle_train_warm_up(treadle_context *context, int64_t text_bytes) {
  job_size guess = {.entries = (double)text_bytes / TEXT_BYTES_AN_ENTRY, .rounds = 1};
  bool wanted = context->device == DEVICE_AUTO && gpu_pays(&guess, context->threads, 1) && gpu_is_installed();
  if (wanted || context->device == DEVICE_GPU) gpu_start(context);
}

bool placement_fall_back(placement *place, treadle_status status) {
  treadle_context *context = place->context;
  if (context->device != DEVICE_AUTO || (status != TREADLE_ERROR_DEVICE && status != TREADLE_ERROR_DEVICE_MEMORY))
    return false;
  notify(context, TREADLE_NOTE, "%s; using the CPU", context->message);
  place->chosen = &place->cpu.base;
  return true;
}

static treadle_status move_to_gpu(placement *place) {
  place->may_hand_over = false;
  treadle_status status = gpu_open(place->context, &place->chosen);
  return placement_fall_back(place, status) ? TREADLE_OK : status;
}

/* Narrow models go side by side, in fewer rounds. Returns the width of those. */
static int share_blocks(job_size *size, int width) {
  int together = (int)fmax(1, fmin(size->rounds, (double)MOST_WIDTH / width));
  size->rounds /= together;
  return width * together;
}

/* Descent keeps a job if it would finish an easy one before the GPU could, and then has about that long for any.
 * Its threads take fits of their own, and do not share one. */
static void race_descent(placement *place, const job_size *size, const train_problem *problem) {
  double fits = size->rounds * problem->fit_count, busy = fmin(fits, place->context->threads);
  double turns = ceil(fits / busy) * pow(busy, 1 - THREAD_EXPONENT);
  double gpu_seconds = GPU_EXTRA_SECONDS + size->rounds * easy_pairs(size) * GPU_PAIR_SECONDS;
  double passes = gpu_seconds / (turns * DESCENT_PASS_PAIRS * cpu_pair_seconds(size, 1, problem->fit_width));
  place->descends = passes >= EASY_DESCENT_PASSES;
  place->descent_passes = passes;
}

treadle_status placement_choose(treadle_context *context, const train_problem *problem, double rounds,
                                placement *place) {
  const treadle_dataset *data = problem->data;
  job_size size = {(double)data->rows,
                   (double)least(data->columns, data->entries),
                   (double)data->entries,
                   rounds,
                   false,
                   problem->options.method != TREADLE_METHOD_NEWTON};
  size.dense = size.entries >= DENSE_SHARE * size.rows * size.columns;
  *place = (placement){.context = context, .chosen = &place->cpu.base, .size = size};
  cpu_open(context, &place->cpu);
  bool must_descend = problem->options.method == TREADLE_METHOD_DESCENT;
  if (must_descend) TRY(descent_check(context, problem));
  if (context->device == DEVICE_GPU) return move_to_gpu(place);
  place->descends = must_descend ||
                    (problem->method_is_auto && descent_suits(problem, rounds * problem->fit_count, context->threads));
  place->descent_passes = INFINITY;
  if (must_descend || context->device == DEVICE_CPU || !gpu_is_installed()) return TREADLE_OK;

  int width = problem->model->columns;
  if (!method_is_bundle(problem->options.method) && !loss_ties_classes(problem->options.loss))
    width = share_blocks(&place->size, width);
  place->gpu_pays = gpu_pays(&place->size, context->threads, width);
  place->may_hand_over = cpu_pair_seconds(&size, context->threads, width) > 2 * GPU_PAIR_SECONDS;
  if (place->descends) race_descent(place, &size, problem);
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
  if (place->products <= easy_pairs(&place->size) || place->cpu_seconds < GPU_EXTRA_SECONDS / 2) return;
  gpu_start(place->context);
  place->starting_seconds += seconds;
  if (place->starting_seconds > GPU_START_SECONDS && move_to_gpu(place) != TREADLE_OK) place->chosen = &place->cpu.base;
}
