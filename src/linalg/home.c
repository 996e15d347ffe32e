#include "linalg/home.h"

#include "backend/cpu/cpu.h"
#include "backend/gpu.h"
#include "base/error.h"
#include "base/memory.h"

/* CUDA adds about a quarter of a second to a process. One thread reads about 10 GB a second, so over the thousand
 * passes that an iterative method makes, that is what an object of this size costs it. */
#define PAYING_BYTES 2.5e6
#define THREAD_EXPONENT 0.75 /* threads share the memory's bandwidth: 16 do the work of 8 */

static bool is_cpu_home(const backend *home) { return home == home->context->cpu_home; }

static treadle_status enter_cpu(treadle_context *context, backend **home) {
  if (!context->cpu_home) context->cpu_home = allocate(1, sizeof(cpu_backend));
  if (!context->cpu_home) return OUT_OF_MEMORY(context);
  cpu_open(context, (cpu_backend *)context->cpu_home);
  *home = context->cpu_home;
  context->cpu_objects++;
  return TREADLE_OK;
}

static treadle_status enter_gpu(treadle_context *context, backend **home) {
  TRY(gpu_open(context, home));
  context->gpu_objects++;
  return TREADLE_OK;
}

static void note_use_of_cpu(treadle_context *context) {
  notify(context, TREADLE_NOTE, "%s; using the CPU", context->message);
}

static bool auto_takes_gpu(treadle_context *context, int64_t bytes) {
  if (context->gpu_objects) return true;
  if (context->cpu_objects) return false;
  if (context->has_callers_stream) return true;
  if ((double)bytes < PAYING_BYTES * pow(context->threads, THREAD_EXPONENT) || !gpu_is_installed()) return false;
  if (gpu_expect_room(context, bytes) == TREADLE_OK) return true;
  note_use_of_cpu(context);
  return false;
}

treadle_status home_enter(treadle_context *context, treadle_memory source, int64_t bytes, backend **home) {
  if (source != TREADLE_HOST) return home_enter_at(context, source, home);
  bool takes_gpu = context->device == DEVICE_AUTO ? auto_takes_gpu(context, bytes) : context->device == DEVICE_GPU;
  return takes_gpu ? enter_gpu(context, home) : enter_cpu(context, home);
}

bool home_fall_back(treadle_memory source, treadle_status status, backend **home) {
  backend *card = *home;
  treadle_context *context = card->context;
  bool size_chose = source == TREADLE_HOST && context->device == DEVICE_AUTO && context->gpu_objects == 1 &&
                    !context->has_callers_stream;
  if (status != TREADLE_ERROR_DEVICE_MEMORY || !size_chose || enter_cpu(context, home) != TREADLE_OK) return false;
  note_use_of_cpu(context);
  home_leave(card);
  return true;
}

treadle_status home_enter_at(treadle_context *context, treadle_memory memory, backend **home) {
  if (memory != TREADLE_HOST && memory != TREADLE_CARD)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "unknown memory %d: choose TREADLE_HOST or TREADLE_CARD", (int)memory);
  if (memory == TREADLE_CARD && context->device == DEVICE_CPU)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the arrays are on a card, but the context's device is cpu");
  if (memory == TREADLE_HOST && context->device == DEVICE_GPU)
    return FAIL(context, TREADLE_ERROR_ARGUMENT,
                "cannot wrap host memory, since the context's device is gpu:%d: create a vector and upload to it",
                context->gpu_number);
  return memory == TREADLE_CARD ? enter_gpu(context, home) : enter_cpu(context, home);
}

void home_leave(backend *home) {
  treadle_context *context = home->context;
  if (is_cpu_home(home))
    context->cpu_objects--;
  else
    context->gpu_objects--;
  if (context->is_destroyed) treadle_context_destroy(context);
}

treadle_status home_resume(treadle_context *context, backend *home) {
  if (home->context != context)
    return FAIL(context, TREADLE_ERROR_ARGUMENT, "the vector or matrix belongs to another context");
  if (!is_cpu_home(home)) return gpu_open(context, &home);
  ((cpu_backend *)home)->threads = context->threads;
  return TREADLE_OK;
}
