/* Vectors among the caller's own CUDA work. A gate holds a stream, so that work which is out of order shows. */
#include "gpu_fixture.h"
#include "vector_cases.h"

#include <cuda_runtime_api.h>
#include <stdatomic.h>
#include <unistd.h>

enum { LENGTH = 1 << 20 };

#define CHECK_CUDA(call) CHECK_EQUAL(call, cudaSuccess)

static atomic_bool is_open, gave_up;

static void hold_stream(void *unused) {
  enum { PATIENCE_MILLISECONDS = 20000 };
  (void)unused;
  for (int waited = 0; !is_open && waited < PATIENCE_MILLISECONDS; waited++) usleep(1000);
  gave_up = !is_open;
}

static void check_stream(cudaStream_t stream) {
  static float ones[LENGTH];
  for (int i = 0; i < LENGTH; i++) ones[i] = 1;
  treadle_context *context = context_on("auto");
  CHECK_OK(context, treadle_context_set_stream(context, stream));
  treadle_vector *small = vector_of(context, TREADLE_FLOAT, 1, 1, NULL);
  CHECK_CONTAINS(treadle_vector_device(small), "gpu:0");
  treadle_vector *x = vector_of(context, TREADLE_FLOAT, LENGTH, 1, ones), *y = NULL;
  void *own = NULL;
  CHECK_CUDA(cudaMalloc(&own, sizeof ones));
  CHECK_OK(context, treadle_vector_wrap(context, TREADLE_FLOAT, TREADLE_CARD, own, LENGTH, 1, 0, &y));
  /* Loading a kernel can wait for the card, so each is used before the gate shuts. */
  CHECK_OK(context, treadle_vector_axpy(context, 1, small, small));
  CHECK_OK(context, treadle_vector_scale(context, 1, small));
  CHECK_CUDA(cudaMemcpyAsync(own, treadle_vector_data(x), sizeof ones, cudaMemcpyDeviceToDevice, stream));
  CHECK_OK(context, treadle_context_wait(context));

  is_open = false;
  CHECK_CUDA(cudaLaunchHostFunc(stream, hold_stream, NULL));
  CHECK_OK(context, treadle_vector_scale(context, 3, x));
  CHECK_CUDA(cudaMemcpyAsync(own, treadle_vector_data(x), sizeof ones, cudaMemcpyDeviceToDevice, stream));
  CHECK_OK(context, treadle_vector_axpy(context, 1, x, y));
  CHECK_OK(context, treadle_context_use_own_stream(context));
  CHECK_OK(context, treadle_vector_scale(context, 10, y));
  is_open = true;
  CHECK_CLOSE(sum_of(context, y), 60.0 * LENGTH, 0);
  CHECK(!gave_up);

  treadle_vector_destroy(small), treadle_vector_destroy(x), treadle_vector_destroy(y);
  treadle_context_destroy(context);
  CHECK_CUDA(cudaFree(own));
}

static void work_keeps_its_order_on_any_stream_without_waiting(void) {
  cudaStream_t made = NULL;
  CHECK_CUDA(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking));
  const cudaStream_t streams[] = {made, NULL, cudaStreamLegacy, cudaStreamPerThread};
  for (int i = 0; i < 4; i++) check_stream(streams[i]);
  CHECK_CUDA(cudaStreamDestroy(made));
}

static void pinned_host_memory_is_not_the_cards(void) {
  treadle_context *context = context_on("gpu");
  treadle_vector *x = NULL;
  void *pinned = NULL;
  CHECK_CUDA(cudaMallocHost(&pinned, sizeof(float)));
  CHECK_STATUS(context, treadle_vector_wrap(context, TREADLE_FLOAT, TREADLE_CARD, pinned, 1, 1, 0, &x),
               TREADLE_ERROR_ARGUMENT);
  CHECK_CUDA(cudaFreeHost(pinned));
  treadle_context_destroy(context);
}

int main(void) {
  treadle_context_destroy(open_gpu_or_skip()->context);
  RUN(work_keeps_its_order_on_any_stream_without_waiting);
  RUN(pinned_host_memory_is_not_the_cards);
  return 0;
}
