/* The context as the library sees it. */
#ifndef TREADLE_BASE_CONTEXT_H
#define TREADLE_BASE_CONTEXT_H

#include "treadle/context.h"

#include <stdint.h>

enum { MESSAGE_BYTES = 4608 }; /* the longest path, and a sentence about it */

typedef enum { DEVICE_AUTO, DEVICE_CPU, DEVICE_GPU } device_request;

struct treadle_context {
  int threads;
  device_request device;
  int gpu_number;
  int64_t gpu_memory; /* the cap, in bytes; 0 if none was set */

  /* The back end attaches its GPU here on first use, with the function that lets go of it. */
  struct gpu_link *gpu;
  void (*release_gpu)(struct gpu_link *gpu);

  /* The caller's vectors and matrices, which keep the context in being: see linalg/home.h. */
  struct backend *cpu_home; /* made for the first of them, and released with free() */
  int64_t cpu_objects, gpu_objects;
  bool has_callers_stream, is_destroyed;

  struct rank_group *ranks; /* NULL when it is alone: see base/ranks.h */

  treadle_notice_callback *on_notice;
  void *notice_user;
  treadle_progress_callback *on_progress;
  void *progress_user;
  char message[MESSAGE_BYTES];
};

#endif
