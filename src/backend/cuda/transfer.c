/* Copies between pageable host memory and the card. One thread's memcpy() is several times slower than the bus, so
 * many threads each fill one pinned buffer while their other is in flight. */
#include "backend/cuda/launch.h"
#include "backend/cuda/link.h"
#include "base/memory.h"
#include "base/threads.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

static int lanes_for(const gpu_link *gpu, int64_t bytes) {
  if (gpu->stream == cudaStreamPerThread) return 1; /* to any other thread, that name means another stream */
  return threads_for((int)least(gpu->lanes, gpu->base.context->threads), bytes, STAGE_BYTES);
}

static cudaError_t copy_up(gpu_link *gpu, char *to, const char *from, int64_t bytes) {
  copy_lane *lane = &gpu->lane[omp_get_thread_num()];
  cudaError_t error = cudaSetDevice(gpu->number);
  for (int64_t at = 0; !error && at < bytes; at += STAGE_BYTES, lane->turn ^= 1) {
    size_t count = (size_t)least(STAGE_BYTES, bytes - at);
    error = cudaEventSynchronize(lane->vacated[lane->turn]);
    if (error) break;
    memcpy(lane->buffer[lane->turn], from + at, count);
    error = cudaMemcpyAsync(to + at, lane->buffer[lane->turn], count, cudaMemcpyHostToDevice, gpu->stream);
    if (!error) error = cudaEventRecord(lane->vacated[lane->turn], gpu->stream);
  }
  return error;
}

static cudaError_t copy_down(gpu_link *gpu, char *to, const char *from, int64_t bytes) {
  const copy_lane *lane = &gpu->lane[omp_get_thread_num()];
  cudaError_t error = cudaSetDevice(gpu->number);
  for (int64_t at = 0; !error && at < bytes; at += STAGE_BYTES) {
    size_t count = (size_t)least(STAGE_BYTES, bytes - at);
    error = cudaMemcpyAsync(lane->buffer[0], from + at, count, cudaMemcpyDeviceToHost, gpu->stream);
    if (!error) error = cudaEventRecord(lane->vacated[0], gpu->stream);
    if (!error) error = cudaEventSynchronize(lane->vacated[0]);
    if (!error) memcpy(to + at, lane->buffer[0], count);
  }
  return error;
}

static treadle_status copy(gpu_link *gpu, cudaError_t (*move)(gpu_link *, char *, const char *, int64_t), char *to,
                           const char *from, int64_t bytes) {
  int lanes = lanes_for(gpu, bytes);
  unsigned error = cudaSuccess;
#pragma omp parallel for num_threads(lanes) reduction(max : error)
  for (int lane = 0; lane < lanes; lane++) {
    int64_t first = share_start(bytes, lane, lanes), last = share_start(bytes, lane + 1, lanes);
    if (!error) error = move(gpu, to + first, from + first, last - first);
  }
  return gpu_check(gpu, (cudaError_t)error);
}

treadle_status gpu_upload(gpu_link *gpu, void *to, const void *from, int64_t bytes) {
  return copy(gpu, copy_up, to, from, bytes);
}

treadle_status gpu_download(gpu_link *gpu, void *to, const void *from, int64_t bytes) {
  return copy(gpu, copy_down, to, from, bytes);
}

static cudaError_t copy_block_up(gpu_link *gpu, const row_block *block, int32_t *column, double *value) {
  int64_t entries = block_entries(block), first = block->first_entry;
  cudaError_t error =
      copy_up(gpu, (char *)(column + first), (const char *)block->column, entries * (int64_t)sizeof *column);
  if (error || !value) return error;
  if (!block->value) return launch_fill(gpu->stream, value + first, entries, 1);
  return copy_up(gpu, (char *)(value + first), (const char *)block->value, entries * (int64_t)sizeof *value);
}

treadle_status gpu_upload_rows(gpu_link *gpu, const treadle_dataset *data, int64_t *row_start, int32_t *column,
                               double *value) {
  int64_t *start = allocate(data->rows + 1, sizeof *start);
  if (!start) return OUT_OF_MEMORY(gpu->base.context);
  start[data->rows] = data->entries;
  unsigned error = cudaSuccess;
#pragma omp parallel for num_threads(lanes_for(gpu, 4 * data->entries)) schedule(dynamic) reduction(max : error)
  for (int64_t b = 0; b < data->block_count; b++) {
    const row_block *block = &data->blocks[b];
    for (int64_t i = 0; i < block->rows; i++) start[block->first_row + i] = block->first_entry + block->start[i];
    if (!error) error = copy_block_up(gpu, block, column, value);
  }
  treadle_status status = gpu_check(gpu, (cudaError_t)error);
  if (status == TREADLE_OK) status = gpu_upload(gpu, row_start, start, (data->rows + 1) * (int64_t)sizeof *start);
  free(start);
  return status;
}
