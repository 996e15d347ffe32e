#include "train/placement.h"

#include "backend/gpu.h"
#include "base/error.h"

/* What CUDA adds to a process, in starting and in leaving. */
#define GPU_START_SECONDS 0.3
/* A pair of products on a matrix that is small for the GPU, which then waits on launches. */
#define GPU_PAIR_SECONDS 1e-4

/* One CPU thread's time for a pair of products and the vector work around it. */
#define SECONDS_AN_ENTRY 1.5e-9
#define SECONDS_A_CELL 0.4e-9
#define SECONDS_AN_ELEMENT 3e-9
#define FURTHER_COLUMN_SHARE 0.2 /* of the first column's cost, since the matrix is read once for all */

enum {
  EASY_PAIRS = 30,          /* an easy fit, its preparation included */
  TEXT_BYTES_AN_ENTRY = 16, /* on the high side, so that a guess from the file's size errs toward the CPU */
  USEFUL_THREADS = 16       /* more add little, because memory is then the limit */
};

static double cpu_pair_seconds(int threads, double matrix_seconds, int64_t elements, int columns) {
  double alone =
      matrix_seconds * (1 + FURTHER_COLUMN_SHARE * (columns - 1)) + SECONDS_AN_ELEMENT * (double)elements * columns;
  return alone / (double)least(threads, USEFUL_THREADS);
}

static bool gpu_pays(double pair_seconds) { return EASY_PAIRS * (pair_seconds - GPU_PAIR_SECONDS) > GPU_START_SECONDS; }

void treadle_train_warm_up(treadle_context *context, int64_t text_bytes) {
  double entries = (double)text_bytes / TEXT_BYTES_AN_ENTRY;
  bool large = gpu_pays(cpu_pair_seconds(context->threads, entries * SECONDS_AN_ENTRY, 0, 1));
  if (context->device == DEVICE_GPU || (context->device == DEVICE_AUTO && large && gpu_is_installed()))
    gpu_start(context);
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

treadle_status placement_choose(treadle_context *context, const train_problem *problem, placement *place) {
  const treadle_dataset *data = problem->data;
  *place = (placement){.context = context, .chosen = &place->cpu.base, .entries = data->entries};
  cpu_open(context, &place->cpu);
  if (context->device == DEVICE_GPU) return move_to_gpu(place);
  if (context->device == DEVICE_CPU || !gpu_is_installed()) return TREADLE_OK;

  double matrix_seconds =
      fmin((double)data->entries * SECONDS_AN_ENTRY, (double)data->rows * (double)data->columns * SECONDS_A_CELL);
  double pair_seconds = cpu_pair_seconds(context->threads, matrix_seconds,
                                         data->rows + least(data->columns, data->entries), problem->model->columns);
  if (gpu_pays(pair_seconds)) return move_to_gpu(place);
  place->may_hand_over = pair_seconds > 2 * GPU_PAIR_SECONDS;
  return TREADLE_OK;
}

/* A fit that outlasts an easy one starts CUDA, goes on while it starts, and then moves. */
void placement_count_pair(placement *place, const matrix *x, int columns) {
  place->products++;
  if (!place->may_hand_over) return;
  double matrix_seconds =
      x->dense ? (double)x->rows * (double)x->columns * SECONDS_A_CELL : (double)place->entries * SECONDS_AN_ENTRY;
  place->cpu_seconds += cpu_pair_seconds(place->context->threads, matrix_seconds, x->rows + x->columns, columns);
  if (place->cpu_seconds > GPU_START_SECONDS / 2) gpu_start(place->context);
  if (place->cpu_seconds > GPU_START_SECONDS * 3 / 2 && move_to_gpu(place) != TREADLE_OK)
    place->chosen = &place->cpu.base;
}
