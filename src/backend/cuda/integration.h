/* The GPU's operations for integration. */
#ifndef TREADLE_BACKEND_CUDA_INTEGRATION_H
#define TREADLE_BACKEND_CUDA_INTEGRATION_H

#include "backend/cuda/program.h"
#include "backend/integration.h"

treadle_status gpu_assess_regions(treadle_context *context, int threads, const integrand *f, region_task *task);
treadle_status gpu_settle_rows(treadle_context *context, const integrand *f, row_task *task);

#endif
