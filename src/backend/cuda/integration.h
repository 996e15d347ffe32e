/* The GPU's operations for integration. */
#ifndef TREADLE_BACKEND_CUDA_INTEGRATION_H
#define TREADLE_BACKEND_CUDA_INTEGRATION_H

#include "backend/cuda/program.h"
#include "backend/integration.h"

#endif
