/* Finds the cards, and puts into words why one cannot be used. */
#include "backend/cuda/launch.h"
#include "backend/cuda/link.h"

#include <stdio.h>

static bool count_cards(int *count, char *problem, size_t room) {
  int driver = 0;
  cudaError_t error = cudaGetDeviceCount(count);
  if (error == cudaSuccess && *count > 0) return true;
  *count = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0)
    snprintf(problem, room, "no NVIDIA driver is installed");
  else if (error == cudaErrorInsufficientDriver)
    snprintf(problem, room, "the driver is too old: it supports CUDA %d.%d, and Treadle was built with CUDA %d.%d",
             driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
  else
    snprintf(problem, room, "%s", cudaGetErrorString(error ? error : cudaErrorNoDevice));
  return false;
}

bool card_select(int number, char *problem, size_t room) {
  int count = 0;
  if (!count_cards(&count, problem, room)) return false;
  if (number >= count) {
    snprintf(problem, room, "the last GPU that CUDA shows is gpu:%d", count - 1);
    return false;
  }
  cudaError_t error = cudaSetDevice(number);
  if (!error) error = load_a_kernel();
  if (!error) return true;
  cudaGetLastError();
  bool wrong_code = error == cudaErrorNoKernelImageForDevice || error == cudaErrorInvalidDeviceFunction ||
                    error == cudaErrorUnsupportedPtxVersion;
  snprintf(problem, room, "%s%s", wrong_code ? "Treadle was built for another card; build it on this machine: " : "",
           cudaGetErrorString(error));
  return false;
}

treadle_status gpu_count(treadle_context *context, int *count) {
  char problem[256];
  if (count_cards(count, problem, sizeof problem)) return TREADLE_OK;
  return FAIL(context, TREADLE_ERROR_DEVICE, "cannot use a GPU: %s", problem);
}

treadle_status gpu_describe(treadle_context *context, int number, treadle_device_info *info) {
  struct cudaDeviceProp card;
  cudaError_t error = cudaGetDeviceProperties(&card, number);
  if (error) {
    cudaGetLastError();
    return FAIL(context, TREADLE_ERROR_DEVICE, "cannot describe gpu:%d: %s", number, cudaGetErrorString(error));
  }
  snprintf(info->id, sizeof info->id, "gpu:%d", number);
  snprintf(info->name, sizeof info->name, "%s", card.name);
  info->compute_major = card.major;
  info->compute_minor = card.minor;
  info->multiprocessors = card.multiProcessorCount;
  info->memory_bytes = (int64_t)card.totalGlobalMem;
  info->shared_memory_per_block = (int64_t)card.sharedMemPerBlockOptin;
  info->l2_cache_bytes = card.l2CacheSize;
  info->threads_per_block = card.maxThreadsPerBlock;
  info->threads_per_multiprocessor = card.maxThreadsPerMultiProcessor;
  info->warp_size = card.warpSize;
  card_select(number, info->problem, sizeof info->problem);
  return TREADLE_OK;
}
