#include "backend/cuda/program.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#if CUDART_VERSION < 12080
/* An older runtime cannot load code. The rest of the library does not need it to, and still builds. */
typedef void *cudaLibrary_t;
#define cudaLibraryLoadData(...) cudaErrorNotSupported
#define cudaLibraryGetKernel(...) cudaErrorNotSupported
#define cudaLibraryUnload(library) (void)(library)
#endif

typedef struct gpu_program {
  digest name;
  cudaLibrary_t library;
  struct gpu_program *older; /* by last use */
} gpu_program;

static void unload_from(gpu_link *gpu, gpu_program **link) {
  if (*link) cudaStreamSynchronize(gpu->stream);
  while (*link) {
    gpu_program *program = *link;
    *link = program->older;
    cudaLibraryUnload(program->library);
    free(program);
  }
}

void gpu_unload_programs(gpu_link *gpu) { unload_from(gpu, &gpu->programs); }

/* Takes the program off the list; or, if it is not there, leaves room for it and gives NULL. */
static gpu_program *take_loaded(gpu_link *gpu, const digest *name) {
  gpu_program **link = &gpu->programs;
  for (int place = 1; *link; link = &(*link)->older, place++) {
    gpu_program *program = *link;
    if (memcmp(&program->name, name, sizeof *name) == 0) {
      *link = program->older;
      return program;
    }
    if (place == MOST_PROGRAMS) break;
  }
  unload_from(gpu, link);
  return NULL;
}

/* An image from the disk may be the work of an NVRTC too new for this driver, so one that is refused is made again. */
static treadle_status load_library(gpu_link *gpu, const kernel_source *source, cudaLibrary_t *library) {
  if (CUDART_VERSION < 12080)
    return FAIL(gpu->base.context, TREADLE_ERROR_DEVICE, "formulas on the GPU need a build with CUDA 12.8 or later");
  cudaError_t error = cudaSuccess;
  for (int attempt = 0; attempt < 2; attempt++) {
    kernel_image image;
    TRY(kernel_compile(gpu->base.context, source, gpu->architecture, attempt == 0, &image));
    error = cudaLibraryLoadData(library, image.code, NULL, NULL, 0, NULL, NULL, 0);
    free(image.code);
    if (!error) break;
    cudaGetLastError();
  }
  return gpu_check(gpu, error);
}

static treadle_status find_library(gpu_link *gpu, const kernel_source *source, cudaLibrary_t *library) {
  digester running = digest_start();
  kernel_source_add_to_digest(source, &running);
  digest name = digest_finish(&running);
  gpu_program *program = take_loaded(gpu, &name);
  if (!program) {
    program = allocate_zeroed(1, sizeof *program);
    if (!program) return OUT_OF_MEMORY(gpu->base.context);
    program->name = name;
    treadle_status status = load_library(gpu, source, &program->library);
    if (status != TREADLE_OK) {
      free(program);
      return status;
    }
  }
  program->older = gpu->programs;
  gpu->programs = program;
  *library = program->library;
  return TREADLE_OK;
}

treadle_status gpu_find_kernel(gpu_link *gpu, const kernel_source *source, const char *entry, int block_threads,
                               gpu_kernel *kernel) {
  cudaLibrary_t library = NULL;
  cudaKernel_t function = NULL;
  int blocks = 0;
  TRY(find_library(gpu, source, &library));
  CUDA_TRY(gpu, cudaLibraryGetKernel(&function, library, entry));
  CUDA_TRY(gpu, cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, (const void *)function, block_threads, 0));
  CUDA_TRY(gpu, blocks > 0 ? cudaSuccess : cudaErrorLaunchOutOfResources);
  *kernel = (gpu_kernel){function, block_threads, blocks * gpu->multiprocessors};
  return TREADLE_OK;
}

treadle_status gpu_launch(gpu_link *gpu, const gpu_kernel *kernel, int64_t blocks, const void *const *arguments) {
  if (blocks == 0) return TREADLE_OK;
  dim3 grid = {(unsigned)blocks, 1, 1}, block = {(unsigned)kernel->block_threads, 1, 1};
  return gpu_check(gpu, cudaLaunchKernel(kernel->function, grid, block, (void **)arguments, 0, gpu->stream));
}
