/* What the programs that time a product beside a vendor's library share. */
#ifndef TREADLE_BENCH_TIMING_H
#define TREADLE_BENCH_TIMING_H

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#define MUST(call)                                                                                                     \
  do {                                                                                                                 \
    int failure = (int)(call);                                                                                         \
    if (failure) fprintf(stderr, "%s:%d: %s gave %d\n", __FILE__, __LINE__, #call, failure), exit(1);                  \
  } while (0)

/* The median time of run(argument) on a stream, after a warm-up. */
double median_milliseconds(cudaStream_t stream, void (*run)(void *), void *argument);

#endif
