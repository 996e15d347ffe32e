#include "treadle/devices.h"

#include "backend/cpu/cpu.h"
#include "backend/gpu.h"
#include "base/error.h"
#include "base/memory.h"
#include "treadle/ranks.h"

#include <stdio.h>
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

/* Counting the cards starts the driver, which the first turn can do without. */
treadle_status treadle_ranks_take_card(treadle_context *context, int turn) {
  const device_request request = context->device;
  int cards = 1;
  if (turn < 0) return FAIL(context, TREADLE_ERROR_ARGUMENT, "the turn is %d, but cannot be negative", turn);
  if (request == DEVICE_CPU || !gpu_is_installed()) return TREADLE_OK;
  if (turn > 0 && gpu_count(context, &cards) != TREADLE_OK) return TREADLE_OK; /* a job that wants one will say why */
  char card[16];
  snprintf(card, sizeof card, "gpu:%d", turn % cards);
  TRY(treadle_context_set_device(context, card));
  context->device = request;
  return TREADLE_OK;
}
