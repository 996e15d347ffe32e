/* What a back end does for integration. Each operation's header describes its arguments. All of them take and give
 * host memory, and return when the work is done. */
#ifndef TREADLE_BACKEND_INTEGRATION_H
#define TREADLE_BACKEND_INTEGRATION_H

#include "backend/integrand.h"

typedef struct grid_task grid_task;         /* grid.h */
typedef struct region_task region_task;     /* regions.h */
typedef struct row_task row_task;           /* regions.h */
typedef struct sequence_task sequence_task; /* sequence.h */

/* Each may use `threads` threads, for which the integrand is prepared. */
typedef struct {
  treadle_status (*sum_grid)(treadle_context *context, int threads, const integrand *f, grid_task *task);
  treadle_status (*assess_regions)(treadle_context *context, int threads, const integrand *f, region_task *task);
  treadle_status (*sum_sequence)(treadle_context *context, int threads, const integrand *f, sequence_task *task);
  /* Many integrals in one dimension. NULL on the CPU, where the full method is as quick. */
  treadle_status (*settle_rows)(treadle_context *context, const integrand *f, row_task *task);
} integration_table;

extern const integration_table cpu_integration;
treadle_status cpu_assess_regions(treadle_context *context, int threads, const integrand *f, region_task *task);

/* Starts the GPU, or fails with the reason. The compiler for formulas is sought only by an operation whose kernel is
 * not in the cache, which fails with TREADLE_ERROR_DEVICE if there is none. */
treadle_status gpu_open_integration(treadle_context *context, const integration_table **table);

#endif
