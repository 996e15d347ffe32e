/* Checks a data set that the caller keeps on the card, and learns of its values what a reader learns of a file's. */
#include "backend/cuda/matrix.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
  arrays_verdict indices;
  value_survey values;
} findings;

static double from_bits(unsigned long long bits) {
  double magnitude;
  memcpy(&magnitude, &bits, sizeof magnitude);
  return magnitude;
}

static treadle_status examine(gpu_link *gpu, const treadle_matrix_arrays *arrays, value_survey *values) {
  const unsigned long long infinity = 0x7ffULL << 52;
  findings found = {.values = {.smallest = infinity, .row_of_largest = UINT64_MAX}}, *room = NULL;
  TRY(SCRATCH_TAKE(gpu, 0, room, 1));
  TRY(gpu_upload(gpu, room, &found, sizeof found));
  TRY(arrays_are_dense(arrays) ? gpu_expect_card_memory(gpu->base.context, "values", arrays->values)
                               : check_card_arrays(gpu, *arrays, &room->indices, &found.indices));
  unsigned long long *row_totals = NULL;
  TRY(SCRATCH_TAKE(gpu, 1, row_totals, arrays->rows));
  CUDA_TRY(gpu, cudaMemsetAsync(row_totals, 0, (size_t)arrays->rows * sizeof *row_totals, gpu->stream));
  CUDA_TRY(gpu, launch_survey_values(gpu->stream, arrays, row_totals, &room->values));
  return gpu_download(gpu, values, &room->values, sizeof *values);
}

/* A sparse row may repeat a column, so only the sum of its magnitudes bounds its norm. */
static double bound_on_row_squares(const treadle_matrix_arrays *arrays, const value_survey *values) {
  double shares = (double)values->longest_row / UNITS_IN_LARGEST, largest = from_bits(values->largest);
  return largest * largest * (arrays_are_dense(arrays) ? shares : shares * shares);
}

treadle_status gpu_survey_dataset(treadle_context *context, treadle_dataset *data) {
  backend *opened = NULL;
  value_survey values;
  TRY(gpu_open(context, &opened));
  TRY(examine((gpu_link *)opened, &data->card, &values));
  sighting largest = {from_bits(values.largest), (int64_t)(values.row_of_largest + 1)};
  if (!isfinite(largest.value))
    return FAIL(context, TREADLE_ERROR_INPUT, "row %" PRId64 ": a value is %s", largest.line,
                isnan(largest.value) ? "NaN" : "infinite");
  data->entries = data->card.entries;
  data->card_row_squares = bound_on_row_squares(&data->card, &values);
  data->all_ones = !values.not_all_ones;
  data->survey.largest_value = largest;
  data->survey.smallest_value = from_bits(values.smallest);
  return TREADLE_OK;
}
