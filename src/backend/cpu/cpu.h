/* The CPU back end. */
#ifndef TREADLE_BACKEND_CPU_CPU_H
#define TREADLE_BACKEND_CPU_CPU_H

#include "backend/backend.h"
#include "treadle/devices.h"

/* Storing by rows lets X'DXv read the matrix once, so it is kept until the matrix is this much wider than tall. */
enum { WIDE_RATIO = 2 };

typedef struct {
  backend base;
  const struct cpu_kernels *kernels;
  int threads;
} cpu_backend;

extern const struct ranked_table cpu_ranked_table;

/* It holds nothing that needs releasing. TREADLE_VECTOR_LEVEL caps the instructions that it uses. */
void cpu_open(treadle_context *context, cpu_backend *cpu);

void cpu_describe(treadle_context *context, treadle_device_info *info);

#endif
