/* The launchers of the kernels for explicit steps. None waits for its kernel. */
#ifndef TREADLE_BACKEND_CUDA_HEAT_LAUNCH_H
#define TREADLE_BACKEND_CUDA_HEAT_LAUNCH_H

#include "backend/cuda/heat_layout.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* heat_tiles.cu. Steps `count` tiles from number `first`; `media` has an entry for every tile. */
cudaError_t launch_heat_tiles(cudaStream_t stream, const heat_grid *grid, const heat_trip *trip,
                              const heat_tiling *tiling, const heat_medium *media, int64_t first, int count);
cudaError_t count_resident_heat_tiles(const heat_grid *grid, int *per_multiprocessor);
/* Copies the temperatures into padded rows, or out of them. */
cudaError_t launch_heat_padding(cudaStream_t stream, const heat_grid *grid, bool pads, const void *from, void *to);

/* heat_boxes.cu.  Block b adds to row b of `ledgers`: for each
 * face the sum of its fluxes, and for held cells the sum of conductivity x curvature that they withstood. */
cudaError_t launch_heat_boxes(cudaStream_t stream, int blocks, const heat_grid *grid, const heat_trip *trip,
                              const heat_box *boxes, int count, box_memory memory, double *ledgers);

#ifdef __cplusplus
}
#endif

#endif
