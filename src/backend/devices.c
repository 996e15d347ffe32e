#include "treadle/devices.h"

#include "backend/cpu/cpu.h"
#include "backend/gpu.h"
#include "base/error.h"
#include "base/memory.h"

#include <unistd.h>

/* The second is how Windows lends its driver to Linux. */
bool gpu_is_installed(void) { return access("/dev/nvidiactl", F_OK) == 0 || access("/dev/dxg", F_OK) == 0; }

treadle_status treadle_context_set_stream(treadle_context *context, void *stream) {
  TRY(gpu_switch_stream(context, &stream));
  context->has_callers_stream = true;
  return TREADLE_OK;
}

treadle_status treadle_context_use_own_stream(treadle_context *context) {
  if (context->has_callers_stream) TRY(gpu_switch_stream(context, NULL));
  context->has_callers_stream = false;
  return TREADLE_OK;
}

treadle_status treadle_context_wait(treadle_context *context) { return gpu_wait(context); }

int treadle_device_count(treadle_context *context) {
  int gpus = 0;
  if (gpu_count(context, &gpus) != TREADLE_OK) notify(context, TREADLE_NOTE, "%s", context->message);
  return 1 + gpus;
}

treadle_status treadle_device_describe(treadle_context *context, int device, treadle_device_info *info) {
  if (device < 0) return FAIL(context, TREADLE_ERROR_ARGUMENT, "there is no device %d", device);
  treadle_device_info found = TREADLE_DEVICE_INFO_INIT;
  if (device == 0) cpu_describe(context, &found);
  if (device > 0) TRY(gpu_describe(context, device - 1, &found));
  copy_versioned(info, &found);
  return TREADLE_OK;
}

treadle_status treadle_device_check(treadle_context *context) {
  backend *gpu = NULL;
  return context->device == DEVICE_GPU ? gpu_open(context, &gpu) : TREADLE_OK;
}
