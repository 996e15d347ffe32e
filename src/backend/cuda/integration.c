/* The GPU's table for integration. Each operation finds its card in `context->gpu`, which is open by then. */
#include "backend/cuda/integration.h"

#include "backend/grid.h"
#include "backend/sequence.h"

static const integration_table gpu_integration = {
    .sum_grid = gpu_sum_grid,
    .sum_sequence = gpu_sum_sequence,
    .assess_regions = gpu_assess_regions,
    .settle_rows = gpu_settle_rows,
};

treadle_status gpu_open_integration(treadle_context *context, const integration_table **table) {
  backend *opened = NULL;
  *table = NULL;
  TRY(gpu_open(context, &opened));
  *table = &gpu_integration;
  return TREADLE_OK;
}
