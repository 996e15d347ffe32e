#include "timing.h"

static int compare_floats(const void *a, const void *b) {
  return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* The runs are queued back to back, with an event between each two, so that the card never waits for the host. */
double median_milliseconds(cudaStream_t stream, void (*run)(void *), void *argument) {
  enum { RUNS = 15 };
  cudaEvent_t event[RUNS + 1];
  float milliseconds[RUNS];
  for (int i = 0; i <= RUNS; i++) MUST(cudaEventCreate(&event[i]));
  run(argument);
  for (int i = 0; i <= RUNS; i++) {
    run(argument);
    MUST(cudaEventRecord(event[i], stream));
  }
  MUST(cudaStreamSynchronize(stream));
  for (int i = 0; i < RUNS; i++) MUST(cudaEventElapsedTime(&milliseconds[i], event[i], event[i + 1]));
  for (int i = 0; i <= RUNS; i++) MUST(cudaEventDestroy(event[i]));
  qsort(milliseconds, RUNS, sizeof *milliseconds, compare_floats);
  return milliseconds[RUNS / 2];
}
