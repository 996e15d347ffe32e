/* The GPU's entries in the back-end table. */
#include "backend/cuda/matrix.h"
#include "backend/cuda/own_sweep.h"
#include "backend/cuda/split.h"

static treadle_status allocate_vectors(backend *self, size_t bytes, void **memory) {
  gpu_link *gpu = (gpu_link *)self;
  TRY(pool_take_bytes(&gpu->vectors, (int64_t)bytes, memory));
  return gpu_check(gpu, cudaMemsetAsync(*memory, 0, bytes, gpu->stream));
}

static void release_vectors(backend *self, void *memory) { pool_release(&((gpu_link *)self)->vectors, memory); }

static treadle_status upload(backend *self, void *to, const void *from, size_t bytes) {
  return gpu_upload((gpu_link *)self, to, from, (int64_t)bytes);
}

static treadle_status download(backend *self, void *to, const void *from, size_t bytes) {
  return gpu_download((gpu_link *)self, to, from, (int64_t)bytes);
}

static treadle_status prepare(backend *self, const matrix_source *source, matrix **x) {
  return (source->room ? split_prepare : gpu_prepare)(self, source, x);
}

static void discard(matrix *x) { (x->is_split ? split_discard : gpu_discard)(x); }

static treadle_status multiply(matrix *x, const product *job) {
  return (x->is_split ? split_multiply : gpu_multiply)(x, job);
}

static treadle_status queue_sweep(gpu_link *gpu, const sweep *job) {
  if (sweep_has_own_loss(job)) return gpu_run_own_sweep(gpu, job);
  return gpu_check(gpu, launch_sweep(gpu->stream, gpu->multiprocessors, job, gpu->partial_sums));
}

static treadle_status run_sweep(backend *self, const sweep *job) {
  gpu_link *gpu = (gpu_link *)self;
  if (!job->reports) return queue_sweep(gpu, job);
  sweep mailed = *job;
  mailed.sums = gpu->mailbox;
  TRY(queue_sweep(gpu, &mailed));
  CUDA_TRY(gpu, cudaStreamSynchronize(gpu->stream));
  for (int k = 0; k < job->columns.count; k++) job->sums[job->columns.member[k]] = mailed.sums[job->columns.member[k]];
  return TREADLE_OK;
}

static treadle_status add_plane(backend *self, const plane_job *job) {
  gpu_link *gpu = (gpu_link *)self;
  return gpu_check(gpu, launch_add_plane(gpu->stream, gpu->multiprocessors, job, gpu->partial_sums));
}

const backend_table gpu_table = {.allocate = allocate_vectors,
                                 .release = release_vectors,
                                 .upload = upload,
                                 .download = download,
                                 .prepare = prepare,
                                 .prepare_arrays = gpu_prepare_arrays,
                                 .describe = gpu_describe_matrix,
                                 .discard = discard,
                                 .multiply = multiply,
                                 .run_sweep = run_sweep,
                                 .add_plane = add_plane,
                                 .ranked = &gpu_ranked_table};
