/* The launchers of ranked_passes.cu. None waits for its kernels. */
#ifndef TREADLE_BACKEND_CUDA_RANKED_LAUNCH_H
#define TREADLE_BACKEND_CUDA_RANKED_LAUNCH_H

#include "backend/ranked_passes.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each block leaves one result in the pass's work space, and none is larger than a sweep_sums. */
enum { MOST_RANKED_BLOCKS = 1024 };

cudaError_t launch_find_frame(cudaStream_t stream, const ranked_pass *pass);
cudaError_t launch_set_keys(cudaStream_t stream, const ranked_pass *pass, int word);
cudaError_t launch_tally_pairs(cudaStream_t stream, const ranked_pass *pass);
cudaError_t launch_tally_labelling(cudaStream_t stream, const ranked_pass *pass);
cudaError_t launch_sum_ranked_rows(cudaStream_t stream, const ranked_pass *pass);

#ifdef __cplusplus
}
#endif

#endif
