/* Starts CUDA on a thread of its own, so that reading the input hides the wait. */
#include "backend/cuda/link.h"

#include "backend/cuda/launch.h"
#include "backend/cuda/program.h"
#include "base/charconv.h"
#include "base/memory.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LEAST_SHARED_BYTES = 8 << 10 };

/* Of the shared memory that a block may have. What it leaves serves as cache, which gathers need. On Hopper this is
 * a few kilobytes short of a size that the card offers, so that a gather's blocks can run beside a panel's. */
#define SHARED_MEMORY_SHARE 0.69
/* Loads that only stream still need some cache to land in. */
#define WIDE_SHARED_MEMORY_SHARE (6.0 / 7)

treadle_status gpu_check(gpu_link *gpu, cudaError_t error) {
  if (error == cudaSuccess) return TREADLE_OK;
  cudaGetLastError(); /* or the next launch would be blamed for it */
  if (error == cudaErrorMemoryAllocation)
    return FAIL(gpu->base.context, TREADLE_ERROR_DEVICE_MEMORY, "%s has too little free memory for this job",
                gpu->base.name);
  return FAIL(gpu->base.context, TREADLE_ERROR_DEVICE, "%s failed: %s", gpu->base.name, cudaGetErrorString(error));
}

/* Bytes, or a number and one of K, M, G and T. */
static int64_t limit_from_environment(const char *name) {
  static const char PREFIXES[] = "kmgt";
  const char *text = getenv(name);
  double limit = 0;
  const char *unit = text ? parse_any_number(text, &limit) : NULL;
  const char *prefix = unit && *unit ? strchr(PREFIXES, lower_case(*unit)) : NULL;
  if (prefix) limit *= pow(1024, (double)(prefix - PREFIXES + 1));
  return limit >= 1 && limit < 0x1p63 ? (int64_t)limit : INT64_MAX;
}

static cudaError_t create_lanes(gpu_link *gpu) {
  gpu->stages = pinned_map((int64_t)gpu->lanes * 2 * STAGE_BYTES);
  if (!gpu->stages.data) return cudaErrorMemoryAllocation;
  pinned_lock(&gpu->stages);
  cudaError_t error = cudaSuccess;
  for (int i = 0; error == cudaSuccess && i < 2 * gpu->lanes; i++) {
    gpu->lane[i / 2].buffer[i % 2] = gpu->stages.data + (ptrdiff_t)i * STAGE_BYTES;
    error = cudaEventCreateWithFlags(&gpu->lane[i / 2].vacated[i % 2], cudaEventDisableTiming);
  }
  return error;
}

static cudaError_t read_attributes(gpu_link *gpu) {
  int shared_bytes = 0, major = 0, minor = 0, card = gpu->number;
  cudaError_t error = cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, card);
  if (!error) error = cudaDeviceGetAttribute(&gpu->multiprocessors, cudaDevAttrMultiProcessorCount, card);
  if (!error) error = cudaDeviceGetAttribute(&gpu->double_slowdown, cudaDevAttrSingleToDoublePrecisionPerfRatio, card);
  if (!error) error = cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, card);
  if (!error) error = cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, card);
  gpu->wide_shared_bytes = (int)fmin(gpu->shared_bytes, WIDE_SHARED_MEMORY_SHARE * shared_bytes);
  gpu->shared_bytes = (int)fmin(gpu->shared_bytes, SHARED_MEMORY_SHARE * shared_bytes);
  gpu->architecture = 10 * major + minor;
  return error;
}

/* It must not touch the context, which belongs to the caller's thread. */
static void *start(void *link) {
  gpu_link *gpu = link;
  if (!card_select(gpu->number, gpu->problem, sizeof gpu->problem)) return NULL;
  cudaError_t error = read_attributes(gpu);
  if (!error) error = cudaStreamCreateWithFlags(&gpu->own_stream, cudaStreamNonBlocking);
  gpu->stream = gpu->own_stream;
  if (!error) error = create_lanes(gpu);
  if (!error) error = cudaMallocHost(&gpu->mailbox, MAILBOX_BYTES);
  if (!error) error = cudaMalloc((void **)&gpu->partial_sums, sizeof(sweep_sums) * MOST_SWEEP_BLOCKS * MOST_WIDTH);
  if (!error) return NULL;
  cudaGetLastError();
  snprintf(gpu->problem, sizeof gpu->problem, "%s", cudaGetErrorString(error));
  if (error == cudaErrorMemoryAllocation)
    gpu->shortage = gpu->own_stream && !gpu->stages.data ? TREADLE_ERROR_MEMORY : TREADLE_ERROR_DEVICE_MEMORY;
  return NULL;
}

static void wait_for_start(gpu_link *gpu) {
  if (gpu->starting) pthread_join(gpu->starter, NULL);
  gpu->starting = false;
}

bool gpu_is_running(gpu_link *gpu) {
  if (gpu->process != getpid()) return false;
  wait_for_start(gpu);
  return gpu->own_stream != NULL;
}

static void release(gpu_link *gpu) {
  if (gpu_is_running(gpu)) {
    for (int i = 0; i < 2 * gpu->lanes; i++)
      if (gpu->lane[i / 2].vacated[i % 2]) cudaEventDestroy(gpu->lane[i / 2].vacated[i % 2]);
    gpu_unload_programs(gpu);
    pool_release_all(&gpu->scratch_pool);
    cudaFree(gpu->partial_sums);
    cudaFreeHost(gpu->mailbox);
    cudaStreamSynchronize(gpu->stream);
    pinned_release(&gpu->stages);
    cudaStreamDestroy(gpu->own_stream);
  }
  free(gpu);
}

void gpu_start(treadle_context *context) {
  if (context->gpu) return;
  gpu_link *gpu = allocate_zeroed(1, sizeof *gpu);
  if (!gpu) return;
  int64_t shared_limit = limit_from_environment("TREADLE_GPU_SHARED_LIMIT");
  *gpu = (gpu_link){.base = {&gpu_table, context, ""},
                    .number = context->gpu_number,
                    .process = getpid(),
                    .shared_bytes = (int)greatest(LEAST_SHARED_BYTES, least(INT32_MAX, shared_limit)),
                    .lanes = (int)least(context->threads, MOST_COPY_LANES),
                    .limit_bytes = limit_from_environment("TREADLE_GPU_MEMORY_LIMIT"),
                    .vectors = {.gpu = gpu},
                    .scratch_pool = {.gpu = gpu}};
  snprintf(gpu->base.name, sizeof gpu->base.name, "gpu:%d", gpu->number);
  context->gpu = gpu;
  context->release_gpu = release;
  gpu->starting = pthread_create(&gpu->starter, NULL, start, gpu) == 0;
  if (!gpu->starting) start(gpu);
}

/* A lack of memory may pass, so the next job starts afresh. */
static treadle_status refuse(treadle_context *context, gpu_link *gpu) {
  set_message(context, "cannot use the GPU (%s): %s", gpu->base.name, gpu->problem);
  treadle_status shortage = gpu->shortage;
  if (shortage == TREADLE_OK) return TREADLE_ERROR_DEVICE;
  context->gpu = NULL;
  release(gpu);
  return shortage;
}

treadle_status gpu_open(treadle_context *context, backend **opened) {
  gpu_start(context);
  gpu_link *gpu = context->gpu;
  if (!gpu) return OUT_OF_MEMORY(context);
  if (gpu->process != getpid())
    return FAIL(context, TREADLE_ERROR_DEVICE, "cannot use the GPU (%s): CUDA was started before a fork",
                gpu->base.name);
  wait_for_start(gpu);
  if (gpu->problem[0]) return refuse(context, gpu);
  CUDA_TRY(gpu, cudaSetDevice(gpu->number));
  *opened = &gpu->base;
  return TREADLE_OK;
}
