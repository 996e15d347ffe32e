#include "linalg/matrix.h"

#include "base/error.h"
#include "base/memory.h"
#include "linalg/vectors.h"

#include <float.h>

static bool float_holds(double value) { return value == 0 || (fabs(value) >= FLT_MIN && fabs(value) <= FLT_MAX); }

matrix_source matrix_source_of(const treadle_dataset *data, double bias) {
  bool biased = bias >= 0;
  const number_survey *survey = &data->survey;
  return (matrix_source){.data = data,
                         .bias = bias,
                         .columns = data->columns + biased,
                         .entries = data->entries + (biased ? data->rows : 0),
                         .all_ones = data->all_ones && (!biased || bias == 1),
                         .raw = !float_holds(survey->largest_value.value) || survey->smallest_value < FLT_MIN ||
                                (biased && !float_holds(bias))};
}

treadle_status matrix_prepare_from(backend *owner, const matrix_source *source, matrix **x) {
  *x = NULL;
  treadle_status status = owner->table->prepare(owner, source, x);
  if (status == TREADLE_OK) return status;
  matrix_discard(*x);
  *x = NULL;
  return status;
}

treadle_status matrix_prepare(backend *owner, const treadle_dataset *data, double bias, matrix **x) {
  matrix_source source = matrix_source_of(data, bias);
  return matrix_prepare_from(owner, &source, x);
}

void matrix_discard(matrix *x) {
  if (x) x->owner->table->discard(x);
}

treadle_status matrix_source_columns(const matrix *x, int32_t **source_column) {
  backend *owner = x->owner;
  *source_column = allocate(x->columns, sizeof **source_column);
  if (!*source_column) return OUT_OF_MEMORY(owner->context);
  return owner->table->download(owner, *source_column, x->source_column, (size_t)x->columns * sizeof **source_column);
}

treadle_status matrix_multiply_columns(matrix *x, const product *job, int width) {
  for (int64_t first = 0; first < width; first += MOST_WIDTH) {
    product block = *job;
    block.columns = column_set_first((int)least(MOST_WIDTH, width - first));
    block.in = vectors_from(job->in, (int)first);
    block.out = vectors_from(job->out, (int)first);
    if (job->kind == PRODUCT_NORMAL) block.middle = vectors_from(job->middle, (int)first);
    TRY(matrix_multiply(x, &block));
  }
  return TREADLE_OK;
}
