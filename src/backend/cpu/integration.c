#include "backend/integration.h"

#include "backend/grid.h"
#include "backend/sequence.h"

const integration_table cpu_integration = {
    .sum_grid = cpu_sum_grid,
    .sum_sequence = cpu_sum_sequence,
    .assess_regions = cpu_assess_regions,
};
