/* Copies between pageable host memory and the card. One thread's memcpy() is several times slower than the bus, so
 * many threads each fill one pinned buffer while their other is in flight. The driver queues one copy at a time, so
 * the bus is kept busy only by whole buffers: a data set's small blocks are joined on the way. */
#include "backend/cuda/launch.h"
#include "backend/cuda/link.h"
#include "base/threads.h"

#include <omp.h>
#include <string.h>

static int lanes_for(const gpu_link *gpu, int64_t bytes) {
  if (gpu->stream == cudaStreamPerThread) return 1; /* to any other thread, that name means another stream */
  return threads_for((int)least(gpu->lanes, gpu->base.context->threads), bytes, STAGE_BYTES);
}

/* Writes `count` items of an array, from `first` on, to a pinned buffer. */
typedef void stage_filler(const void *source, int64_t first, int64_t count, void *stage);

static treadle_status send_array(gpu_link *gpu, void *to, int64_t items, int64_t item_bytes, stage_filler *fill,
                                 const void *source) {
  int64_t stage_items = STAGE_BYTES / item_bytes;
  unsigned error = cudaSuccess;
#pragma omp parallel for num_threads(lanes_for(gpu, items *item_bytes)) schedule(dynamic) reduction(max : error)
  for (int64_t first = 0; first < items; first += stage_items) {
    copy_lane *lane = &gpu->lane[omp_get_thread_num()];
    int64_t count = least(stage_items, items - first);
    int turn = lane->turn ^= 1;
    if (!error) error = cudaSetDevice(gpu->number);
    if (!error) error = cudaEventSynchronize(lane->vacated[turn]);
    if (error) continue;
    fill(source, first, count, lane->buffer[turn]);
    error = cudaMemcpyAsync((char *)to + first * item_bytes, lane->buffer[turn], (size_t)(count * item_bytes),
                            cudaMemcpyHostToDevice, gpu->stream);
    if (!error) error = cudaEventRecord(lane->vacated[turn], gpu->stream);
  }
  return gpu_check(gpu, (cudaError_t)error);
}

static void fill_with_bytes(const void *bytes, int64_t first, int64_t count, void *stage) {
  memcpy(stage, (const char *)bytes + first, (size_t)count);
}

treadle_status gpu_upload(gpu_link *gpu, void *to, const void *from, int64_t bytes) {
  return send_array(gpu, to, bytes, 1, fill_with_bytes, from);
}

treadle_status gpu_download(gpu_link *gpu, void *to, const void *from, int64_t bytes) {
  unsigned error = cudaSuccess;
#pragma omp parallel for num_threads(lanes_for(gpu, bytes)) reduction(max : error)
  for (int64_t at = 0; at < bytes; at += STAGE_BYTES) {
    const copy_lane *lane = &gpu->lane[omp_get_thread_num()];
    size_t count = (size_t)least(STAGE_BYTES, bytes - at);
    if (!error) error = cudaSetDevice(gpu->number);
    if (!error)
      error = cudaMemcpyAsync(lane->buffer[0], (const char *)from + at, count, cudaMemcpyDeviceToHost, gpu->stream);
    if (!error) error = cudaEventRecord(lane->vacated[0], gpu->stream);
    if (!error) error = cudaEventSynchronize(lane->vacated[0]);
    if (!error) memcpy((char *)to + at, lane->buffer[0], count);
  }
  return gpu_check(gpu, (cudaError_t)error);
}

typedef struct {
  const treadle_dataset *data;
  row_range rows;
} row_source;

static void fill_with_starts(const void *source, int64_t first, int64_t count, void *stage) {
  const row_source *from = source;
  int64_t *start = stage;
  dataset_copy_starts(from->data, from->rows.first + first, count, start);
  for (int64_t i = 0; i < count; i++) start[i] -= from->rows.first_entry;
}

static void fill_with_columns(const void *source, int64_t first, int64_t count, void *stage) {
  const row_source *from = source;
  dataset_copy_entries(from->data, from->rows.first_entry + first, count, stage, NULL);
}

static void fill_with_values(const void *source, int64_t first, int64_t count, void *stage) {
  const row_source *from = source;
  dataset_copy_entries(from->data, from->rows.first_entry + first, count, NULL, stage);
}

treadle_status gpu_upload_rows(gpu_link *gpu, const treadle_dataset *data, row_range rows, int64_t *row_start,
                               int32_t *column, double *value) {
  const row_source source = {data, rows};
  TRY(send_array(gpu, row_start, rows.count + 1, sizeof *row_start, fill_with_starts, &source));
  TRY(send_array(gpu, column, rows.entries, sizeof *column, fill_with_columns, &source));
  if (!value) return TREADLE_OK;
  if (data->all_ones) return gpu_check(gpu, launch_fill(gpu->stream, value, rows.entries, 1));
  return send_array(gpu, value, rows.entries, sizeof *value, fill_with_values, &source);
}
