/* The GPU's table for steady solutions and implicit steps. */
#include "backend/cuda/link.h"
#include "backend/cuda/multigrid_launch.h"

static treadle_status run_passes(backend *self, const multigrid_job *job, const multigrid_pass *passes, int count) {
  gpu_link *gpu = (gpu_link *)self;
  if (network_nodes(&job->levels[0]) > MOST_GPU_NODES)
    return FAIL(self->context, TREADLE_ERROR_DEVICE_MEMORY, "a GPU solves for at most %d cells", MOST_GPU_NODES);
  return gpu_check(gpu, launch_multigrid_passes(gpu->stream, gpu->multiprocessors, job, passes, count));
}

treadle_status gpu_open_multigrid(treadle_context *context, backend **opened, const multigrid_table **table) {
  static const multigrid_table gpu_multigrid = {.shares_host_memory = false, .run = run_passes};
  *table = &gpu_multigrid;
  return gpu_open(context, opened);
}
