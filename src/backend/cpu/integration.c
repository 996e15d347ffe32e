#include "backend/integration.h"

#include "backend/grid.h"

const integration_table cpu_integration = {
    .sum_grid = cpu_sum_grid,
    .assess_regions = NULL,
};
