#include "io/model_rows.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* 32 MB. Up to here the full array is no burden, and scoring is faster with it. */
enum { FEW_WEIGHTS = 1 << 22 };

static int64_t row_bytes(const row_store *store) { return store->model->columns * (int64_t)sizeof(double); }
static int64_t kept_rows(const row_store *store) { return store->features.length / (int64_t)sizeof(int32_t); }

row_store row_store_begin(treadle_model *model, int64_t span, bool is_listed) {
  return (row_store){.model = model, .span = span, .is_full = !is_listed && span * model->columns <= FEW_WEIGHTS};
}

void row_store_release(row_store *store) {
  buffer_release(&store->weights);
  buffer_release(&store->features);
}

bool row_store_add_listed(row_store *store, int64_t feature, const double *weights) {
  store->rows = feature + 1;
  return buffer_append(&store->weights, weights, row_bytes(store)) &&
         (feature == store->span || buffer_append(&store->features, &(int32_t){(int32_t)feature}, sizeof(int32_t)));
}

/* -0 is kept, so that the model is written as it was read. */
static bool is_all_zeros(const double *weights, int count) {
  for (int i = 0; i < count; i++)
    if (weights[i] != 0 || signbit(weights[i])) return false;
  return true;
}

/* Makes room for the full array, and moves into it what has been kept. */
static bool spread_rows(row_store *store) {
  int64_t bytes = row_bytes(store), rows = store->span + (store->model->bias >= 0);
  buffer full = {allocate_zeroed(rows, (size_t)bytes), store->rows * bytes, rows * bytes};
  if (!full.bytes) return false;
  const int32_t *features = (const int32_t *)store->features.bytes;
  for (int64_t i = 0; store->weights.bytes && i < kept_rows(store); i++)
    memcpy(full.bytes + features[i] * bytes, store->weights.bytes + i * bytes, (size_t)bytes);
  row_store_release(store);
  store->weights = full;
  store->is_full = true;
  return true;
}

static bool is_too_full_to_list(const row_store *store) {
  return store->is_full || (kept_rows(store) > store->span / SPAN_PER_USED_FEATURE && store->rows <= store->span);
}

bool row_store_add(row_store *store, const double *weights, int64_t rows) {
  int columns = store->model->columns;
  for (; rows > 0 && !is_too_full_to_list(store); rows--, weights += columns) {
    if (store->rows < store->span && is_all_zeros(weights, columns))
      store->rows++;
    else if (!row_store_add_listed(store, store->rows, weights))
      return false;
  }
  if (rows == 0) return true;
  if ((!store->is_full || !store->weights.bytes) && !spread_rows(store)) return false;
  store->rows += rows;
  return buffer_append(&store->weights, weights, rows * row_bytes(store));
}

bool row_store_finish(row_store *store) {
  treadle_model *model = store->model;
  if (!buffer_reserve(&store->weights, 0)) return false;
  free(model->weights);
  model->weights = (double *)store->weights.bytes;
  store->weights = (buffer){0};
  model->features = store->is_full ? store->span : kept_rows(store);
  if (store->is_full) return true;
  if (!numbering_create(store->span, model->features, &model->used)) return false;
  if (store->features.bytes) memcpy(model->used.features, store->features.bytes, (size_t)store->features.length);
  return numbering_index(&model->used);
}
