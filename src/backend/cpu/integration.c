#include "backend/integration.h"

const integration_table cpu_integration = {
    .assess_regions = NULL,
};
