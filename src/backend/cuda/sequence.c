/* Sums over a lattice sequence in one launch. formula_kernels/sequence.cuh has the kernel. */
#include "backend/sequence.h"

#include "backend/cuda/program.h"

#include <string.h>

enum { AXES_SLOT, SHIFTS_SLOT, SAMPLES_SLOT };
enum { MOST_BLOCKS = MAILBOX_BYTES / sizeof(sample_tally) };

static treadle_status find_kernel(gpu_link *gpu, const integrand *f, gpu_kernel *kernel) {
  const kernel_source source = {
      .file = "sequence.cuh",
      .f = f->weighted,
      .defines = {{"DIMENSIONS", f->dimensions}, {"PARAMETERS", (int)greatest(1, f->parameter_count)}}};
  return gpu_find_kernel(gpu, &source, "sum_sequence", LATTICE_CELLS, kernel);
}

static treadle_status upload_to_slot(gpu_link *gpu, int slot, const void *from, int64_t bytes, void **to) {
  TRY(scratch_take_bytes(gpu, slot, bytes, to));
  return gpu_upload(gpu, *to, from, bytes);
}

treadle_status gpu_sum_sequence(treadle_context *context, int threads, const integrand *f, sequence_task *task) {
  (void)threads;
  gpu_link *gpu = context->gpu;
  gpu_kernel kernel;
  TRY(find_kernel(gpu, f, &kernel));

  void *axes = NULL, *shifts = NULL;
  double *samples = NULL;
  const int64_t dimensions = f->dimensions, sample_count = task->replicates * task->blocks * LATTICE_CELLS;
  TRY(upload_to_slot(gpu, AXES_SLOT, task->axes, dimensions * (int64_t)sizeof *task->axes, &axes));
  TRY(upload_to_slot(gpu, SHIFTS_SLOT, task->shifts, task->replicates * dimensions * (int64_t)sizeof *task->shifts,
                     &shifts));
  if (task->samples) TRY(SCRATCH_TAKE(gpu, SAMPLES_SLOT, samples, sample_count));

  static const double NO_PARAMETER = 0;
  const double *parameters = f->parameter_count ? f->parameters : &NO_PARAMETER;
  const sample_tally *tallies = gpu->mailbox;
  const int parts =
      (int)greatest(1, least(task->blocks, least(kernel.resident_blocks, MOST_BLOCKS) / task->replicates));
  const void *arguments[] = {&axes,         &shifts, parameters, &task->origin, &task->stride,
                             &task->blocks, &parts,  &samples,   &tallies};
  TRY(gpu_launch(gpu, &kernel, task->replicates * parts, arguments));
  CUDA_TRY(gpu, cudaStreamSynchronize(gpu->stream));

  memset(task->tallies, 0, (size_t)task->replicates * sizeof *task->tallies);
  for (int block = 0; block < task->replicates * parts; block++)
    tally_merge(&task->tallies[block / parts], &tallies[block]);
  return task->samples ? gpu_download(gpu, task->samples, samples, sample_count * (int64_t)sizeof *samples)
                       : TREADLE_OK;
}
