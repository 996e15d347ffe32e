/* Sharing the card with the caller's own CUDA code: its streams and its memory. */
#include "backend/cuda/link.h"

static treadle_status open_link(treadle_context *context, gpu_link **gpu) {
  backend *opened = NULL;
  TRY(gpu_open(context, &opened));
  *gpu = (gpu_link *)opened;
  return TREADLE_OK;
}

static treadle_status expect_card(const gpu_link *gpu, const char *name, int number) {
  if (number == gpu->number) return TREADLE_OK;
  return FAIL(gpu->base.context, TREADLE_ERROR_ARGUMENT, "%s belongs to gpu:%d, but the context uses %s", name, number,
              gpu->base.name);
}

/* Older runtimes cannot tell; there the first launch fails instead. */
static treadle_status expect_stream_of_card(gpu_link *gpu, cudaStream_t stream) {
  int number = gpu->number;
#if CUDART_VERSION >= 12080
  CUDA_TRY(gpu, cudaStreamGetDevice(stream, &number));
#else
  (void)stream;
#endif
  return expect_card(gpu, "the stream", number);
}

static cudaError_t order_streams(cudaStream_t earlier, cudaStream_t later) {
  cudaEvent_t reached = NULL;
  cudaError_t error = cudaEventCreateWithFlags(&reached, cudaEventDisableTiming);
  if (error) return error;
  error = cudaEventRecord(reached, earlier);
  if (!error) error = cudaStreamWaitEvent(later, reached, 0);
  cudaEventDestroy(reached);
  return error;
}

treadle_status gpu_switch_stream(treadle_context *context, void *const *stream) {
  gpu_link *gpu = NULL;
  TRY(open_link(context, &gpu));
  cudaStream_t next = stream ? *stream : gpu->own_stream;
  if (next == gpu->stream) return TREADLE_OK;
  TRY(expect_stream_of_card(gpu, next));
  CUDA_TRY(gpu, order_streams(gpu->stream, next));
  gpu->stream = next;
  return TREADLE_OK;
}

treadle_status gpu_wait(treadle_context *context) {
  gpu_link *gpu = context->gpu;
  if (!context->gpu_objects && !(gpu && gpu_is_running(gpu))) return TREADLE_OK;
  TRY(open_link(context, &gpu));
  return gpu_check(gpu, cudaStreamSynchronize(gpu->stream));
}

treadle_status gpu_expect_card_memory(treadle_context *context, const char *name, const void *pointer) {
  gpu_link *gpu = NULL;
  TRY(open_link(context, &gpu));
  struct cudaPointerAttributes found;
  CUDA_TRY(gpu, cudaPointerGetAttributes(&found, pointer));
  if (found.type == cudaMemoryTypeDevice) return expect_card(gpu, name, found.device);
  return FAIL(context, TREADLE_ERROR_ARGUMENT, "%s is not in the memory of %s: it is %s memory", name, gpu->base.name,
              found.type == cudaMemoryTypeManaged ? "managed" : "host or unallocated");
}

treadle_status gpu_free_bytes(treadle_context *context, int64_t *bytes) {
  gpu_link *gpu = NULL;
  TRY(open_link(context, &gpu));
  size_t unused = 0, total = 0;
  CUDA_TRY(gpu, cudaMemGetInfo(&unused, &total));
  *bytes = least((int64_t)unused, gpu_allowance(gpu));
  return TREADLE_OK;
}

treadle_status gpu_expect_room(treadle_context *context, int64_t bytes) {
  int64_t unused = 0;
  TRY(gpu_free_bytes(context, &unused));
  TRY(gpu_expect_allowance(context->gpu, bytes));
  return gpu_check(context->gpu, bytes <= unused ? cudaSuccess : cudaErrorMemoryAllocation);
}
