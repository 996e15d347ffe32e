/* Sweeps with the user's loss on the GPU. */
#ifndef TREADLE_BACKEND_CUDA_OWN_SWEEP_H
#define TREADLE_BACKEND_CUDA_OWN_SWEEP_H

#include "backend/cuda/program.h"
#include "backend/own_loss.h"

/* For a formula. */
kernel_source own_sweep_source(const struct own_loss *own, loss_depth depth);

treadle_status gpu_run_own_sweep(gpu_link *gpu, const sweep *job);

#endif
