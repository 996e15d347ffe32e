/* A model's weights as its callers and its files see them: with a row for every feature, or for those in use. */
#include "base/integers.h"
#include "data/model.h"

#include <stdlib.h>

int64_t model_feature_of_row(const treadle_model *model, int64_t row) {
  if (!model_is_sparse(model)) return row;
  return row < model->features ? model->used.features[row] : model->used.span;
}

void model_spread_weights(const treadle_model *model, int64_t first, int64_t count, double *zeros) {
  int64_t columns = model->columns, end = first + count;
  for (int64_t row = numbering_rank(&model->used, first / columns); row < model_rows(model); row++) {
    int64_t origin = model_feature_of_row(model, row) * columns;
    if (origin >= end) return;
    for (int64_t i = greatest(first, origin); i < least(end, origin + columns); i++)
      zeros[i - first] = model->weights[row * columns + i - origin];
  }
}

/* Threads that come at once each make the array, and all but the first drop theirs. */
const double *treadle_model_weights(const treadle_model *model) {
  if (!model_is_sparse(model)) return model->weights;
  double **kept = (double **)&model->full_weights, *earlier = __atomic_load_n(kept, __ATOMIC_ACQUIRE);
  if (earlier) return earlier;
  int64_t count = model_full_rows(model) * model->columns;
  double *made = calloc((size_t)count, sizeof *made); /* not on huge pages, each of which one weight would fill */
  if (!made) return NULL;
  model_spread_weights(model, 0, count, made);
  if (__atomic_compare_exchange_n(kept, &earlier, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) return made;
  free(made);
  return earlier;
}

const double *treadle_model_stored_weights(const treadle_model *model, int64_t *count, const int32_t **features) {
  *count = model->features;
  if (features) *features = model->used.features;
  return model->weights;
}
