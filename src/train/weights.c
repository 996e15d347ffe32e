#include "train/weights.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"

#include <stdlib.h>

enum { WEIGHT_GRAIN = 1 << 15 }; /* weights that pay for waking a thread */

/* Copies between the model and a host image of the objective's block of weights. */
static void exchange(const weight_map *map, int first, const objective *f, double *image, bool into_model) {
  const treadle_model *model = map->model;
  int64_t stride = f->vector.weight.stride, columns = f->x->columns;
#pragma omp parallel for num_threads(threads_for(f->place->context->threads, columns * f->width, WEIGHT_GRAIN))
  for (int64_t j = 0; j < columns; j++) {
    double *row = model->weights + (int64_t)map->source_column[j] * model->columns + first;
    for (int c = 0; c < f->width; c++) {
      if (into_model)
        row[c] = image[c * stride + j];
      else
        image[c * stride + j] = row[c];
    }
  }
}

treadle_status weights_load(const weight_map *map, int first, objective *f) {
  const sweep_vectors *v = &f->vector;
  int64_t numbers = v->weight.stride * f->width;
  double *image = allocate_zeroed(numbers, sizeof *image);
  if (!image) return OUT_OF_MEMORY(f->place->context);
  exchange(map, first, f, image, false);
  treadle_status status = vectors_upload(f->x->owner, v->weight, 0, image, numbers);
  free(image);
  TRY(status);
  column_set all = column_set_first(f->width);
  return objective_score(f, &all);
}

treadle_status weights_store(const weight_map *map, int first, const objective *f) {
  int64_t numbers = f->vector.weight.stride * f->width;
  double *image = allocate(numbers, sizeof *image);
  if (!image) return OUT_OF_MEMORY(f->place->context);
  treadle_status status = vectors_download(f->x->owner, image, f->vector.weight, 0, numbers);
  if (status == TREADLE_OK) exchange(map, first, f, image, true);
  free(image);
  return status;
}
