/* Device memory, counted against the limit and released by owner. */
#include "backend/cuda/link.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
  ARRAY_ALIGNMENT = 256, /* as cudaMalloc()'s */
  PAGE_BYTES = 2 << 20,  /* of the card's. Only allocations of up to half a page share one */
  LEAST_SLABS = 32       /* that a cap must have room for, since a slab wastes a little */
};

/* One call of cudaMalloc(), which lasts while any of its arrays does. */
typedef struct gpu_allocation {
  char *memory;
  int64_t bytes, taken;
  int arrays;
} gpu_allocation;

typedef struct gpu_array {
  void *memory;
  gpu_allocation *source;
  struct gpu_array *older;
} gpu_array;

int64_t gpu_allowance(const gpu_link *gpu) {
  int64_t cap = gpu->base.context->gpu_memory;
  return greatest(0, (cap ? cap : gpu->limit_bytes) - gpu->held_bytes); /* a cap may be set below what is held */
}

treadle_status gpu_expect_allowance(gpu_link *gpu, int64_t bytes) {
  treadle_context *context = gpu->base.context;
  if (bytes <= gpu_allowance(gpu)) return TREADLE_OK;
  if (!context->gpu_memory) return gpu_check(gpu, cudaErrorMemoryAllocation);
  return FAIL(context, TREADLE_ERROR_DEVICE_MEMORY,
              "this job needs more of %s than its cap (--gpu-memory) of %" PRId64 " bytes", gpu->base.name,
              context->gpu_memory);
}

static treadle_status allocation_open(gpu_pool *pool, int64_t bytes, gpu_allocation **opened) {
  gpu_link *gpu = pool->gpu;
  if (bytes > PAGE_BYTES / 2 && bytes < INT64_MAX - PAGE_BYTES) bytes = round_up(bytes, PAGE_BYTES);
  TRY(gpu_expect_allowance(gpu, bytes));
  gpu_allocation *allocation = allocate_zeroed(1, sizeof *allocation);
  if (!allocation) return OUT_OF_MEMORY(gpu->base.context);
  cudaError_t error = cudaMalloc((void **)&allocation->memory, (size_t)bytes);
  if (error) {
    free(allocation);
    return gpu_check(gpu, error);
  }
  allocation->bytes = bytes;
  pool->held_bytes += bytes;
  gpu->held_bytes += bytes;
  gpu->peak_bytes = greatest(gpu->peak_bytes, gpu->held_bytes);
  *opened = allocation;
  return TREADLE_OK;
}

static void allocation_close(gpu_pool *pool, gpu_allocation *allocation) {
  if (pool->slab == allocation) pool->slab = NULL;
  if (gpu_is_running(pool->gpu)) cudaFree(allocation->memory); /* waits for the kernels that use it */
  pool->held_bytes -= allocation->bytes;
  pool->gpu->held_bytes -= allocation->bytes;
  free(allocation);
}

/* There are no more slabs once the card has had no room for one. */
static treadle_status find_room(gpu_pool *pool, int64_t bytes, gpu_allocation **room) {
  if (bytes <= pool->slab_bytes / 2 && pool->slab_bytes <= gpu_allowance(pool->gpu) / LEAST_SLABS) {
    bool fits = pool->slab && bytes <= pool->slab->bytes - pool->slab->taken;
    if (fits || allocation_open(pool, pool->slab_bytes, &pool->slab) == TREADLE_OK) {
      *room = pool->slab;
      return TREADLE_OK;
    }
    pool->slab_bytes = 0;
  }
  return allocation_open(pool, bytes, room);
}

treadle_status pool_take_bytes(gpu_pool *pool, int64_t bytes, void **memory) {
  *memory = NULL;
  bytes = greatest(bytes, 1);
  gpu_array *array = allocate(1, sizeof *array);
  if (!array) return OUT_OF_MEMORY(pool->gpu->base.context);
  gpu_allocation *source = NULL;
  treadle_status status = find_room(pool, bytes, &source);
  if (!source) {
    free(array);
    return status;
  }
  *memory = source->memory + source->taken;
  source->taken += round_up(bytes, ARRAY_ALIGNMENT);
  source->arrays++;
  *array = (gpu_array){*memory, source, pool->newest};
  pool->newest = array;
  return TREADLE_OK;
}

static void release_at(gpu_pool *pool, gpu_array **link) {
  gpu_array *array = *link;
  *link = array->older;
  if (--array->source->arrays == 0) allocation_close(pool, array->source);
  free(array);
}

void pool_release(gpu_pool *pool, const void *memory) {
  gpu_array **link = &pool->newest;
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
