/* NVIDIA's run-time compiler, loaded when it is first needed: it is 100 MB, and a machine may lack it.
 * Only the few declarations that are used are here, so that the build does not need it either. */
#ifndef TREADLE_BACKEND_CUDA_NVRTC_H
#define TREADLE_BACKEND_CUDA_NVRTC_H

#include "base/error.h"

#include <stddef.h>

typedef struct nvrtc_program nvrtc_program;

/* One thing that compiling gives. */
typedef struct {
  int (*size)(nvrtc_program *program, size_t *bytes);
  int (*copy)(nvrtc_program *program, char *to);
} nvrtc_output;

/* A result of 0 is success. */
typedef struct {
  int (*version)(int *major, int *minor);
  int (*count_architectures)(int *count);
  int (*list_architectures)(int *ascending);
  int (*create)(nvrtc_program **program, const char *source, const char *name, int header_count,
                const char *const *headers, const char *const *header_names);
  int (*compile)(nvrtc_program *program, int option_count, const char *const *options);
  int (*destroy)(nvrtc_program **program);
  const char *(*describe)(int result);
  nvrtc_output log, cubin, ptx;
} nvrtc;

/* TREADLE_ERROR_DEVICE if it cannot be found. TREADLE_NVRTC may name the library, and then no other is tried. */
treadle_status nvrtc_load(treadle_context *context, nvrtc *compiler);

#endif
