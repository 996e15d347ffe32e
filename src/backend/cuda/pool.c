/* Device memory, counted against the limit and released by owner. */
#include "backend/cuda/link.h"
#include "base/memory.h"

#include <stdlib.h>

typedef struct gpu_allocation {
  void *memory;
  int64_t bytes;
  struct gpu_allocation *older;
} gpu_allocation;

treadle_status pool_take_bytes(gpu_pool *pool, int64_t bytes, void **memory) {
  gpu_link *gpu = pool->gpu;
  *memory = NULL;
  bytes = greatest(bytes, 1);
  CUDA_TRY(gpu, bytes > gpu->limit_bytes - gpu->held_bytes ? cudaErrorMemoryAllocation : cudaSuccess);
  gpu_allocation *record = allocate(1, sizeof *record);
  if (!record) return OUT_OF_MEMORY(gpu->base.context);
  cudaError_t error = cudaMalloc(memory, (size_t)bytes);
  if (error) {
    free(record);
    return gpu_check(gpu, error);
  }
  *record = (gpu_allocation){*memory, bytes, pool->newest};
  pool->newest = record;
  gpu->held_bytes += bytes;
  gpu->peak_bytes = greatest(gpu->peak_bytes, gpu->held_bytes);
  return TREADLE_OK;
}

static void release_at(gpu_pool *pool, gpu_allocation **link) {
  gpu_allocation *record = *link;
  *link = record->older;
  cudaFree(record->memory); /* waits for the kernels that use it */
  pool->gpu->held_bytes -= record->bytes;
  free(record);
}

void pool_release(gpu_pool *pool, const void *memory) {
  gpu_allocation **link = &pool->newest;
  while (*link && (*link)->memory != memory) link = &(*link)->older;
  if (*link) release_at(pool, link);
}

void pool_release_all(gpu_pool *pool) {
  while (pool->newest) release_at(pool, &pool->newest);
}

treadle_status buffer_reserve(gpu_pool *pool, gpu_buffer *buffer, int64_t bytes) {
  if (buffer->data && bytes <= buffer->bytes) return TREADLE_OK;
  pool_release(pool, buffer->data);
  buffer->bytes = bytes;
  return pool_take_bytes(pool, bytes, &buffer->data);
}

treadle_status scratch_take_bytes(gpu_link *gpu, int slot, int64_t bytes, void **memory) {
  gpu_buffer *buffer = &gpu->scratch[slot];
  bool fits = buffer->data && bytes <= buffer->bytes;
  /* Room to spare, so that a run of growing requests allocates only now and then. */
  treadle_status status = fits ? TREADLE_OK : buffer_reserve(&gpu->scratch_pool, buffer, bytes + bytes / 2);
  if (status == TREADLE_ERROR_DEVICE_MEMORY) status = buffer_reserve(&gpu->scratch_pool, buffer, bytes);
  *memory = buffer->data;
  return status;
}
