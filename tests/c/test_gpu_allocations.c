/* Fails each of CUDA's allocations and each of the host's in turn, with the small jobs on the GPU. The card's blocks
 * are counted with the host's, so one that is not given back is a leak. An argument chooses jobs by name. */
#include "fault_turns.h"
#include "files.h"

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

/* The jobs share a context among their turns, which then starts only once. */
static void fail_each_call_of_a_start(fault_kind kind, treadle_status shortage) {
  bool was_struck = true;
  for (int64_t turn = 0; was_struck; turn++) {
    treadle_context *context = cpu_context(2);
    treadle_vector *x = NULL;
    CHECK_OK(context, treadle_context_set_device(context, "gpu"));
    faults_arm(kind, turn, true);
    treadle_status status = treadle_device_check(context);
    was_struck = faults_disarm() != NULL;
    CHECK_STATUS(context, status, was_struck ? shortage : TREADLE_OK);
    if (was_struck) CHECK_CONTAINS(treadle_context_message(context), "memory");
    CHECK_OK(context, treadle_vector_create(context, TREADLE_FLOAT, 1, 1, &x));
    treadle_vector_destroy(x);
    treadle_context_destroy(context);
    CHECK_EQUAL(faults_held_blocks(NULL), 0);
  }
}

static void a_start_that_lacked_memory_is_tried_again(void) {
  fail_each_call_of_a_start(FAULT_CARD, TREADLE_ERROR_DEVICE_MEMORY);
  fail_each_call_of_a_start(FAULT_HOST, TREADLE_ERROR_MEMORY);
}

int main(int count, char **words) {
  static const fault_series SERIES[] = {{"one of CUDA's allocations failing", FAULT_CARD, false},
                                        {"the card filling up", FAULT_CARD, true}, /* which reaches past a fallback */
                                        {"one host allocation failing", FAULT_HOST, false},
                                        {0}};
  static const char *const CPU_JOBS[] = {"dual descent",   "dual descent with every option",
                                         "primal descent", "integral of a callback",
                                         "Gauss's rule",   NULL};
  if (!has_card()) check_skip("CUDA shows no GPU");
  int status = fail_each_call_in_turn(&(fault_plan){"gpu", 1e-6, SERIES, CPU_JOBS}, count > 1 ? words[1] : NULL);
  RUN(a_start_that_lacked_memory_is_tried_again);
  return status;
}
