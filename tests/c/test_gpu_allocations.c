/* Fails each of CUDA's allocations and each of the host's in turn, with the small jobs on the GPU. The card's blocks
 * are counted with the host's, so one that is not given back is a leak. An argument chooses jobs by name. */
#include "check.h"
#include "fault_turns.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* CUDA is made to refuse in earnest, since it then blames the next launch unless the library clears the error. */
static cudaError_t refuse(void) {
  const size_t PETABYTE = (size_t)1 << 50;
  void *memory = NULL;
  return cudaMalloc(&memory, PETABYTE);
}

cudaError_t faulty_cudaMalloc(void **block, size_t bytes) {
  cudaError_t error = FAULT_STRIKES(FAULT_CARD) ? refuse() : cudaMalloc(block, bytes);
  if (!error) HOLD_BLOCK(*block);
  return error;
}

cudaError_t faulty_cudaMallocHost(void **block, size_t bytes) {
  cudaError_t error = FAULT_STRIKES(FAULT_CARD) ? refuse() : cudaMallocHost(block, bytes);
  if (!error) HOLD_BLOCK(*block);
  return error;
}

cudaError_t faulty_cudaHostRegister(void *block, size_t bytes, unsigned flags) {
  cudaError_t error = FAULT_STRIKES(FAULT_CARD) ? refuse() : cudaHostRegister(block, bytes, flags);
  if (!error) HOLD_BLOCK(block);
  return error;
}

/* A block that CUDA would not release stays on the list. */
static cudaError_t released(const void *block, cudaError_t error) {
  if (!error) drop_block(block);
  return error;
}

cudaError_t faulty_cudaFree(void *block) { return released(block, cudaFree(block)); }
cudaError_t faulty_cudaFreeHost(void *block) { return released(block, cudaFreeHost(block)); }
cudaError_t faulty_cudaHostUnregister(void *block) { return released(block, cudaHostUnregister(block)); }

/* A child asks, since the jobs run in children too, and CUDA does not survive a fork. */
static bool has_card(void) {
  int outcome = 0, cards = 0;
  pid_t child = fork();
  if (child == 0) _exit(cudaGetDeviceCount(&cards) == cudaSuccess && cards > 0 ? EXIT_SUCCESS : EXIT_FAILURE);
  CHECK(child > 0 && waitpid(child, &outcome, 0) == child);
  return outcome == 0;
}

int main(int count, char **words) {
  static const fault_series SERIES[] = {{"one of CUDA's allocations failing", FAULT_CARD, false},
                                        {"the card filling up", FAULT_CARD, true}, /* which reaches past a fallback */
                                        {"one host allocation failing", FAULT_HOST, false},
                                        {0}};
  if (!has_card()) check_skip("CUDA shows no GPU");
  return fail_each_call_in_turn(&(fault_plan){"gpu", 1e-6, SERIES}, count > 1 ? words[1] : NULL);
}
