#include "backend/scorer.h"

#include "backend/cuda/launch.h"
#include "backend/cuda/link.h"
#include "base/memory.h"

#include <stdlib.h>

struct gpu_scorer {
  gpu_pool pool;
  device_model model;
  gpu_buffer start, column, value, scores;
};

static treadle_status upload_to(gpu_pool *pool, gpu_buffer *buffer, const void *from, int64_t count,
                                size_t item_bytes) {
  TRY(buffer_reserve(pool, buffer, count * (int64_t)item_bytes));
  return gpu_upload(pool->gpu, buffer->data, from, count * (int64_t)item_bytes);
}

treadle_status gpu_scorer_create(treadle_context *context, const treadle_model *model, gpu_scorer **scorer) {
  backend *gpu = NULL;
  *scorer = NULL;
  TRY(gpu_open(context, &gpu));
  gpu_scorer *made = allocate_zeroed(1, sizeof *made);
  if (!made) return OUT_OF_MEMORY(context);
  made->pool.gpu = (gpu_link *)gpu;
  gpu_buffer weights = {0};
  treadle_status status =
      upload_to(&made->pool, &weights, model->weights, model_rows(model) * model->columns, sizeof(double));
  made->model = (device_model){weights.data, model->features, model->columns, model->bias};
  if (status == TREADLE_OK)
    *scorer = made;
  else
    gpu_scorer_destroy(made);
  return status;
}

treadle_status gpu_scorer_run(gpu_scorer *scorer, const row_block *block, double *scores) {
  gpu_pool *pool = &scorer->pool;
  int64_t entries = block_entries(block), score_bytes = block->rows * scorer->model.columns * (int64_t)sizeof *scores;
  TRY(upload_to(pool, &scorer->start, block->start, block->rows + 1, sizeof *block->start));
  TRY(upload_to(pool, &scorer->column, block->column, entries, sizeof *block->column));
  if (block->value) TRY(upload_to(pool, &scorer->value, block->value, entries, sizeof *block->value));
  TRY(buffer_reserve(pool, &scorer->scores, score_bytes));
  device_rows rows = {block->rows, entries, scorer->start.data, scorer->column.data};
  CUDA_TRY(pool->gpu, launch_score(pool->gpu->stream, scorer->model, rows, block->value ? scorer->value.data : NULL,
                                   scorer->scores.data));
  return gpu_download(pool->gpu, scores, scorer->scores.data, score_bytes);
}

void gpu_scorer_destroy(gpu_scorer *scorer) {
  if (!scorer) return;
  pool_release_all(&scorer->pool);
  free(scorer);
}
