#include "train/weights.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"
#include "linalg/vectors.h"

#include <stdlib.h>

/* Copies between the model and a host image of the block of weights. */
static void exchange(const weight_map *map, int first, int width, int64_t stride, double *image, bool into_model) {
  const treadle_model *model = map->model;
  int64_t columns = map->x->columns;
#pragma omp parallel for num_threads(threads_for(map->x->owner->context->threads, columns *width, WEIGHT_GRAIN))
  for (int64_t j = 0; j < columns; j++) {
    double *row = model->weights + (int64_t)map->source_column[j] * model->columns + first;
    for (int c = 0; c < width; c++) {
      if (into_model)
        row[c] = image[c * stride + j];
      else
        image[c * stride + j] = row[c];
    }
  }
}

treadle_status weights_load(const weight_map *map, int first, int width, vectors weight) {
  backend *owner = map->x->owner;
  double *image = allocate_zeroed(weight.stride * width, sizeof *image);
  if (!image) return OUT_OF_MEMORY(owner->context);
  exchange(map, first, width, weight.stride, image, false);
  treadle_status status = vectors_upload(owner, weight, 0, image, weight.stride * width);
  free(image);
  return status;
}

treadle_status weights_store(const weight_map *map, int first, int width, vectors weight) {
  backend *owner = map->x->owner;
  double *image = allocate(weight.stride * width, sizeof *image);
  if (!image) return OUT_OF_MEMORY(owner->context);
  treadle_status status = vectors_download(owner, image, weight, 0, weight.stride * width);
  if (status == TREADLE_OK) exchange(map, first, width, weight.stride, image, true);
  free(image);
  return status;
}

treadle_status weights_clear_unseen(const weight_map *map) {
  const treadle_model *model = map->model;
  bool *is_seen = allocate_zeroed(model_rows(model), sizeof *is_seen);
  if (!is_seen) return OUT_OF_MEMORY(map->x->owner->context);
  for (int64_t j = 0; j < map->x->columns; j++) is_seen[map->source_column[j]] = true;
  for (int64_t i = 0; i < model_rows(model) * model->columns; i++)
    if (!is_seen[i / model->columns]) model->weights[i] = 0;
  free(is_seen);
  return TREADLE_OK;
}
