/* What this machine can compute on. */
#ifndef TREADLE_DEVICES_H
#define TREADLE_DEVICES_H

#include "treadle/context.h"

#include <stddef.h>
#include <stdint.h>

typedef struct treadle_device_info {
  size_t size;
  char id[16]; /* "cpu" or "gpu:N", as treadle_context_set_device() takes it */
  char name[256];
  char problem[256];     /* why it cannot be used; empty when it can */
  char vector_level[16]; /* the CPU's: "avx512", "avx2" or "plain" */
  int compute_major;     /* a GPU's compute capability */
  int compute_minor;
  int multiprocessors; /* for the CPU, the context's thread count */
  int64_t memory_bytes;
  int64_t shared_memory_per_block; /* this and the limits below are 0 for the CPU */
  int64_t l2_cache_bytes;
  int threads_per_block;
  int threads_per_multiprocessor;
  int warp_size;
} treadle_device_info;

#define TREADLE_DEVICE_INFO_INIT                                                                                       \
  { sizeof(treadle_device_info), "", "", "", "", 0, 0, 0, 0, 0, 0, 0, 0, 0 }

/* The CPU and every GPU that CUDA shows. When it shows none, a note says why. */
TREADLE_API int treadle_device_count(treadle_context *context);

/* Device 0 is the CPU, and device N + 1 is "gpu:N". */
TREADLE_API treadle_status treadle_device_describe(treadle_context *context, int device, treadle_device_info *info);

/* Fails, with the reason, if the context asks for a GPU that cannot be used. Waits for CUDA to start. */
TREADLE_API treadle_status treadle_device_check(treadle_context *context);

#endif
