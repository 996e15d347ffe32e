/* treadle-bench-streaming DATA: caps the card at a quarter of the prepared matrix, and times X'DXv with the room that
 * training would give the matrix, beside a bare upload. It compares the result with the whole matrix's, and prints one
 * JSON object. */
#include "products.h"

#include "base/clock.h"
#include "base/memory.h"
#include "linalg/matrix.h"
#include "linalg/vectors.h"
#include "train/room.h"

#include <inttypes.h>
#include <string.h>

enum { CAP_SHARE = 4, BASELINE_BYTES = 4 };

typedef struct {
  matrix *x;
  product job;
} product_call;

static void run_product(void *call) { MUST(matrix_multiply(((product_call *)call)->x, &((product_call *)call)->job)); }

/* Returns the milliseconds, and leaves the result in `out` by the source's columns. */
static double time_product(matrix *x, float *out) {
  backend *gpu = x->owner;
  product_call call = {x, {.kind = PRODUCT_NORMAL, .columns = column_set_first(1)}};
  const vectors_request requests[] = {
      {&call.job.in, x->columns, 1}, {&call.job.middle, x->rows, 1}, {&call.job.out, x->columns, 1}};
  void *memory = NULL;
  int32_t *source = NULL;
  float *numbers = allocate(greatest(x->rows, x->columns), sizeof *numbers);
  MUST(!numbers || matrix_source_columns(x, &source) || vectors_create(gpu, FLOAT32, requests, 3, &memory));
  for (int64_t j = 0; j < x->columns; j++) numbers[j] = (float)scrambled_number(source[j]);
  MUST(vectors_upload(gpu, call.job.in, 0, numbers, x->columns));
  for (int64_t i = 0; i < x->rows; i++) numbers[i] = (float)fabs(scrambled_number(i));
  MUST(vectors_upload(gpu, call.job.middle, 0, numbers, x->rows));
  double milliseconds = median_milliseconds(((gpu_link *)gpu)->stream, run_product, &call);
  MUST(vectors_download(gpu, numbers, call.job.out, 0, x->columns));
  for (int64_t j = 0; j < x->columns; j++) out[source[j]] = numbers[j];
  vectors_release(gpu, &memory);
  free(numbers), free(source);
  return milliseconds;
}

typedef struct {
  void *to, *from;
  size_t bytes;
} upload_call;

static void run_upload(void *call) {
  const upload_call *own = call;
  MUST(cudaMemcpyAsync(own->to, own->from, own->bytes, cudaMemcpyHostToDevice, NULL));
}

/* One copy, from pinned memory. */
static double time_upload(int64_t bytes) {
  upload_call call = {.bytes = (size_t)greatest(1, bytes)};
  MUST(cudaMalloc(&call.to, call.bytes) || cudaMallocHost(&call.from, call.bytes));
  memset(call.from, 1, call.bytes);
  double milliseconds = median_milliseconds(NULL, run_upload, &call);
  MUST(cudaFree(call.to) || cudaFreeHost(call.from));
  return milliseconds;
}

static double relative_difference(const float *found, const float *expected, int64_t count) {
  double difference = 0, size = 0;
  for (int64_t j = 0; j < count; j++) {
    difference += pow(found[j] - expected[j], 2);
    size += pow(expected[j], 2);
  }
  return isfinite(difference) ? sqrt(difference / size) : 1;
}

static int64_t room_in_training(treadle_context *context, const treadle_dataset *data, int64_t cap) {
  treadle_train_options options = TREADLE_TRAIN_OPTIONS_INIT;
  options.solver = TREADLE_L2R_LR;
  train_problem problem = {0};
  MUST(problem_create(context, data, &options, &problem));
  int64_t room = room_for_matrix(&problem, &(room_request){.block_width = 1, .unused = cap, .is_demanded = true});
  train_problem_release(&problem);
  return room;
}

int main(int count, char **arguments) {
  treadle_dataset *data = NULL;
  matrix *x = prepare_named_file(count, arguments, &data);
  backend *gpu = x->owner;
  treadle_context *context = gpu->context;
  int64_t whole_bytes = context->gpu->held_bytes, cap = whole_bytes / CAP_SHARE;
  float *expected = allocate_zeroed(data->columns, sizeof(float)),
        *found = allocate_zeroed(data->columns, sizeof(float));
  MUST(!expected || !found);
  double whole_ms = time_product(x, expected);
  matrix_discard(x);

  context->gpu->peak_bytes = 0;
  MUST(treadle_context_set_gpu_memory(context, cap));
  matrix_source source = matrix_source_of(data, -1);
  source.room = room_in_training(context, data, cap);
  double started = clock_seconds();
  MUST(matrix_prepare_from(gpu, &source, &x));
  double prepare_seconds = clock_seconds() - started, streamed_ms = time_product(x, found);
  printf("{\"entries\": %" PRId64 ", \"streamed_entries\": %" PRId64 ", \"whole_bytes\": %" PRId64
         ", \"cap_bytes\": %" PRId64 ", \"peak_bytes\": %" PRId64 ", \"prepare_seconds\": %.3f, \"whole_ms\": %.3f, "
         "\"treadle_ms\": %.3f, \"upload_ms\": %.3f, \"error\": %.3g}\n",
         data->entries, x->streamed_entries, whole_bytes, cap, context->gpu->peak_bytes, prepare_seconds, whole_ms,
         streamed_ms, time_upload(BASELINE_BYTES * x->streamed_entries),
         relative_difference(found, expected, data->columns));
  free(expected), free(found);
  matrix_discard(x);
  treadle_dataset_destroy(data);
  treadle_context_destroy(context);
  return 0;
}
