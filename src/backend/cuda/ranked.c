/* The ranked risks on the GPU. Nothing here allocates or waits. */
#include "backend/cuda/launch.h"
#include "backend/cuda/link.h"
#include "backend/cuda/ranked_launch.h"

static treadle_status measure_work(backend *self, int64_t members, size_t *bytes) {
  gpu_link *gpu = (gpu_link *)self;
  uint32_t *none[2] = {NULL, NULL};
  CUDA_TRY(gpu, launch_sort_pairs(gpu->stream, NULL, bytes, none, none, members, KEY_WORD_BITS));
  *bytes = (size_t)greatest((int64_t)*bytes, MOST_RANKED_BLOCKS * (int64_t)sizeof(sweep_sums));
  return TREADLE_OK;
}

static treadle_status find_frame(backend *self, const ranked_pass *pass) {
  gpu_link *gpu = (gpu_link *)self;
  return gpu_check(gpu, launch_find_frame(gpu->stream, pass));
}

static treadle_status sort_by_word(backend *self, ranked_pass *pass, int word, int bits) {
  gpu_link *gpu = (gpu_link *)self;
  size_t bytes = pass->work_bytes;
  CUDA_TRY(gpu, launch_set_keys(gpu->stream, pass, word));
  CUDA_TRY(gpu, launch_sort_pairs(gpu->stream, pass->work, &bytes, pass->key, pass->order, pass->list.members, bits));
  return TREADLE_OK;
}

static treadle_status tally_pairs(backend *self, const ranked_pass *pass) {
  gpu_link *gpu = (gpu_link *)self;
  return gpu_check(gpu, launch_tally_pairs(gpu->stream, pass));
}

static treadle_status tally_labelling(backend *self, const ranked_pass *pass) {
  gpu_link *gpu = (gpu_link *)self;
  return gpu_check(gpu, launch_tally_labelling(gpu->stream, pass));
}

static treadle_status sum_rows(backend *self, const ranked_pass *pass) {
  gpu_link *gpu = (gpu_link *)self;
  return gpu_check(gpu, launch_sum_ranked_rows(gpu->stream, pass));
}

const ranked_table gpu_ranked_table = {measure_work, find_frame, sort_by_word, tally_pairs, tally_labelling, sum_rows};
