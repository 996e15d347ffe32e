/* For lists of cases that run on either back end. */
#ifndef TREADLE_TESTS_CPU_FIXTURE_H
#define TREADLE_TESTS_CPU_FIXTURE_H

#include "backend/cpu/cpu.h"
#include "check.h"

static inline void run_on_cpu(void (*cases)(backend *device)) {
  treadle_context *context = NULL;
  CHECK_OK(context, treadle_context_create(&context));
  context->threads = 3; /* so that large cases are shared, unevenly, on any machine */
  cpu_backend cpu;
  cpu_open(context, &cpu);
  cases(&cpu.base);
  treadle_context_destroy(context);
}

#endif
