/* For tests that need a GPU. */
#ifndef TREADLE_TESTS_GPU_FIXTURE_H
#define TREADLE_TESTS_GPU_FIXTURE_H

#include "backend/gpu.h"
#include "check.h"

/* The back end of a new context. Skips the test on a machine without a card, and fails if its card is unusable. */
static inline backend *open_gpu_or_skip(void) {
  treadle_context *context = NULL;
  backend *gpu = NULL;
  int count = 0;
  CHECK_OK(context, treadle_context_create(&context));
  if (gpu_count(context, &count) != TREADLE_OK) check_skip(treadle_context_message(context));
  CHECK_OK(context, gpu_open(context, &gpu));
  return gpu;
}

#endif
