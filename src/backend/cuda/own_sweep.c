/* formula_kernels/own_sweep.cuh has the kernel. */
#include "backend/cuda/own_sweep.h"

#include "backend/cuda/launch.h"

kernel_source own_sweep_source(const struct own_loss *own, loss_depth depth) {
  return (kernel_source){
      .file = "own_sweep.cuh", .f = own->joined[depth], .defines = {{"CURVED", depth == TO_CURVATURE}}};
}

static treadle_status find_kernel(gpu_link *gpu, const struct own_loss *own, loss_depth depth, gpu_kernel *kernel) {
  const kernel_source source = own_sweep_source(own, depth);
  return gpu_find_kernel(gpu, &source, "sweep_own_columns", USUAL_BLOCK, kernel);
}

treadle_status gpu_load_own_loss(treadle_context *context, const struct own_loss *own, bool is_newton) {
  gpu_kernel kernel;
  return own->callback ? TREADLE_OK : find_kernel(context->gpu, own, is_newton ? TO_CURVATURE : TO_SLOPE, &kernel);
}

treadle_status gpu_run_own_sweep(gpu_link *gpu, const sweep *job) {
  if (job->own->callback) return sweep_on_host(&gpu->base, job);
  gpu_kernel kernel;
  TRY(find_kernel(gpu, job->own, sweep_depth(job->kind), &kernel));
  int blocks = sweep_blocks(gpu->multiprocessors, job);
  const dim3 grid = {(unsigned)blocks, (unsigned)job->columns.count, 1}, block = {USUAL_BLOCK, 1, 1};
  const void *arguments[] = {job, &gpu->partial_sums};
  CUDA_TRY(gpu, cudaLaunchKernel(kernel.function, grid, block, (void **)arguments, 0, gpu->stream));
  return gpu_check(gpu, launch_sweep_totals(gpu->stream, job, gpu->partial_sums, blocks));
}
