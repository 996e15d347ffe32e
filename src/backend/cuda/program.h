/* Kernels that are compiled around a formula at run time, loaded on the card, and kept for the next call. */
#ifndef TREADLE_BACKEND_CUDA_PROGRAM_H
#define TREADLE_BACKEND_CUDA_PROGRAM_H

#include "backend/cuda/compiler.h"
#include "backend/cuda/link.h"

/* Beyond this many, the program that has gone unused for longest is unloaded. */
enum { MOST_PROGRAMS = 64 };

typedef struct {
  const void *function;
  int block_threads;
  int resident_blocks; /* that the whole card runs at once */
} gpu_kernel;

/* The `extern "C" __global__` function called `entry`, to be launched in blocks of `block_threads`. The entries of one
 * source share a compilation. Asking again takes microseconds, so ask in each operation rather than keep the kernel. */
treadle_status gpu_find_kernel(gpu_link *gpu, const kernel_source *source, const char *entry, int block_threads,
                               gpu_kernel *kernel);

/* On the link's stream, without waiting. `arguments` points to each of the kernel's in turn. */
treadle_status gpu_launch(gpu_link *gpu, const gpu_kernel *kernel, int64_t blocks, const void *const *arguments);

void gpu_unload_programs(gpu_link *gpu);

#endif
