/* The CPU back end. */
#ifndef TREADLE_BACKEND_CPU_CPU_H
#define TREADLE_BACKEND_CPU_CPU_H

#include "backend/backend.h"
#include "treadle/devices.h"

typedef struct {
  backend base;
  const struct cpu_kernels *kernels;
  int threads;
} cpu_backend;

/* It holds nothing that needs releasing. TREADLE_VECTOR_LEVEL caps the instructions that it uses. */
void cpu_open(treadle_context *context, cpu_backend *cpu);

void cpu_describe(treadle_context *context, treadle_device_info *info);

#endif
