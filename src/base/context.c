#include "base/context.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/memory_cap.h"
#include "base/threads.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *treadle_version(void) { return TREADLE_VERSION; }

treadle_status treadle_context_create(treadle_context **context) {
  *context = allocate_zeroed(1, sizeof **context);
  if (!*context) return TREADLE_ERROR_MEMORY;
  threads_guard_fork();
  (*context)->threads = threads_under_cap(threads_default());
  return TREADLE_OK;
}

static void detach_gpu(treadle_context *context) {
  if (context->gpu) context->release_gpu(context->gpu);
  context->gpu = NULL;
  context->has_callers_stream = false;
}

void treadle_context_destroy(treadle_context *context) {
  if (!context) return;
  context->is_destroyed = true;
  if (context->cpu_objects || context->gpu_objects) return;
  detach_gpu(context);
  free(context->cpu_home);
  free(context->ranks);
  free(context);
}

const char *treadle_context_message(const treadle_context *context) {
  return context ? context->message : "out of memory";
}

/* N for "gpu:N", 0 for "gpu", and -1 for anything else. */
static int gpu_number_in(const char *device) {
  enum { MOST_DIGITS = 4 };
  if (strcmp(device, "gpu") == 0) return 0;
  if (strncmp(device, "gpu:", 4) != 0) return -1;
  const char *number = device + 4;
  size_t digits = strspn(number, "0123456789");
  return digits >= 1 && digits <= MOST_DIGITS && !number[digits] ? (int)strtol(number, NULL, 10) : -1;
}

treadle_status treadle_context_set_device(treadle_context *context, const char *device) {
  device_request request = DEVICE_GPU;
  if (strcmp(device, "auto") == 0) request = DEVICE_AUTO;
  if (strcmp(device, "cpu") == 0) request = DEVICE_CPU;
  int unnamed = context->gpu_objects ? context->gpu_number : 0;
  int number = request == DEVICE_GPU ? gpu_number_in(device) : unnamed;
  if (number < 0)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "unknown device '%s': choose auto, cpu, gpu or gpu:N", device);
  if (number != context->gpu_number && context->gpu_objects)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "cannot change to gpu:%d while vectors or matrices live on gpu:%d",
                number, context->gpu_number);
  if (number != context->gpu_number) detach_gpu(context);
  context->device = request;
  context->gpu_number = number;
  return TREADLE_OK;
}

treadle_status treadle_context_set_gpu_memory(treadle_context *context, int64_t bytes) {
  if (bytes < 0)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "cannot cap the GPU's memory at %" PRId64 " bytes", bytes);
  context->gpu_memory = bytes;
  return TREADLE_OK;
}

treadle_status treadle_context_set_threads(treadle_context *context, int threads) {
  if (threads < 0 || threads > MOST_THREADS)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "cannot use %d threads: choose 1 to %d", threads, MOST_THREADS);
  context->threads = threads_under_cap(threads ? threads : threads_default());
  return TREADLE_OK;
}

int treadle_context_threads(const treadle_context *context) { return context->threads; }

void treadle_context_on_notice(treadle_context *context, treadle_notice_callback *callback, void *user) {
  context->on_notice = callback;
  context->notice_user = user;
}

void treadle_context_on_progress(treadle_context *context, treadle_progress_callback *callback, void *user) {
  context->on_progress = callback;
  context->progress_user = user;
}
