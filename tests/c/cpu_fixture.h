/* For lists of cases that run on either back end. */
#ifndef TREADLE_TESTS_CPU_FIXTURE_H
#define TREADLE_TESTS_CPU_FIXTURE_H

#include "backend/cpu/cpu.h"
#include "check.h"

#include <stdlib.h>

static inline void run_on_cpu_threads(int threads, void (*cases)(backend *device)) {
  treadle_context *context = NULL;
  CHECK_OK(context, treadle_context_create(&context));
  CHECK_OK(context, treadle_context_set_threads(context, threads));
  cpu_backend cpu;
  cpu_open(context, &cpu);
  cases(&cpu.base);
  treadle_context_destroy(context);
}

/* Three threads share large cases, unevenly, on any machine. */
static inline void run_on_cpu(void (*cases)(backend *device)) { run_on_cpu_threads(3, cases); }

/* With the instructions of `level`, or the best below it that the processor has. */
static inline void run_on_cpu_level(const char *level, int threads, void (*cases)(backend *device)) {
  CHECK(setenv("TREADLE_VECTOR_LEVEL", level, 1) == 0);
  run_on_cpu_threads(threads, cases);
}

#endif
