#include "backend/cuda/pinned.h"

#include <cuda_runtime_api.h>
#include <sys/mman.h>

/* Huge pages pin several times faster than cudaMallocHost()'s small ones. A fork must not share them, or a later write
 * could move one from under the card. */
pinned_memory pinned_map(int64_t bytes) {
  void *data = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) return (pinned_memory){0};
  madvise(data, (size_t)bytes, MADV_HUGEPAGE);
  madvise(data, (size_t)bytes, MADV_DONTFORK);
  return (pinned_memory){data, bytes};
}

void pinned_lock(const pinned_memory *memory) {
  if (cudaHostRegister(memory->data, (size_t)memory->bytes, cudaHostRegisterDefault)) cudaGetLastError();
}

void pinned_release(pinned_memory *memory) {
  if (!memory->data) return;
  if (cudaHostUnregister(memory->data)) cudaGetLastError();
  munmap(memory->data, (size_t)memory->bytes);
  *memory = (pinned_memory){0};
}
