/* Kernels that follow each other closely. From Hopper on, each may be launched while the one before still runs, which
 * hides a few microseconds between them. Such a kernel must wait before it touches what the earlier ones do. */
#pragma once

#include "backend/cuda/kernel.cuh"

#include <pthread.h>

__device__ inline void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

/* A kernel's allowance belongs to the process, so it only ever rises, and one thread at a time raises it. */
inline cudaError_t allow_shared_memory(const void *kernel, size_t bytes, cudaFuncAttributes *compiled) {
  static pthread_mutex_t raising = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&raising);
  cudaError_t error = cudaFuncGetAttributes(compiled, kernel);
  if (!error && bytes > size_t(compiled->maxDynamicSharedSizeBytes))
    error = cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, int(bytes));
  pthread_mutex_unlock(&raising);
  return error;
}

/* The first kernel waits for the stream as usual. Empty ones are left out, and none is launched after an error. */
struct kernel_chain {
  cudaStream_t stream;
  cudaError_t error = cudaSuccess;
  bool started = false;

  template <class... Parameters, class... Arguments>
  void add_blocks(void (*kernel)(Parameters...), int64_t blocks, int threads, size_t shared_bytes,
                  Arguments... arguments) {
    constexpr int FIRST_THAT_CAN_WAIT = 90;
    if (error || blocks == 0) return;
    cudaFuncAttributes compiled;
    error = allow_shared_memory(reinterpret_cast<const void *>(kernel), shared_bytes, &compiled);
    if (error) return;
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    bool is_early = started && compiled.ptxVersion >= FIRST_THAT_CAN_WAIT;
    cudaLaunchConfig_t shape = {unsigned(blocks), unsigned(threads), shared_bytes, stream, &early, is_early};
    error = cudaLaunchKernelEx(&shape, kernel, arguments...);
    started = true;
  }

  template <class... Parameters, class... Arguments>
  void add(void (*kernel)(Parameters...), int64_t threads, Arguments... arguments) {
    add_blocks(kernel, divide_up(threads, BLOCK), BLOCK, 0, arguments...);
  }
};
