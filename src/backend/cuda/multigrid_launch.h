/* The launcher of multigrid_passes.cu. It does not wait for its kernels. */
#ifndef TREADLE_BACKEND_CUDA_MULTIGRID_LAUNCH_H
#define TREADLE_BACKEND_CUDA_MULTIGRID_LAUNCH_H

#include "backend/multigrid.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* No level has more than MOST_GPU_NODES, since elements are numbered in 32 bits. */
#define MOST_GPU_NODES INT32_MAX
cudaError_t launch_multigrid_passes(cudaStream_t stream, int multiprocessors, const multigrid_job *job,
                                    const multigrid_pass *passes, int count);

#ifdef __cplusplus
}
#endif

#endif
