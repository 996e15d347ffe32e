/* A data set over the caller's matrix, on the host or the card. */
#include "backend/gpu.h"
#include "base/error.h"
#include "linalg/array_rows.h"
#include "linalg/matrix_arrays.h"

/* Of a matrix on the card, the host holds only the labels. */
static treadle_status take_arrays(treadle_context *context, const treadle_matrix_arrays *arrays, row_block rows,
                                  treadle_dataset *dataset) {
  const treadle_matrix_arrays empty = {.format = TREADLE_COO, .rows = arrays->rows};
  bool is_on_card = arrays->memory == TREADLE_CARD;
  dataset->columns = arrays->columns;
  if (!array_rows_arrange(is_on_card ? &empty : arrays, context->threads, &dataset->storage, &rows))
    return OUT_OF_MEMORY(context);
  TRY(dataset_take_rows(context, &rows, true, dataset));
  if (!is_on_card) return TREADLE_OK;
  dataset->card = *arrays;
  return gpu_survey_dataset(context, dataset);
}

treadle_status treadle_dataset_from_arrays(treadle_context *context, const treadle_matrix_arrays *arrays,
                                           const double *labels, const int64_t *groups, treadle_dataset **dataset) {
  treadle_matrix_arrays accepted;
  *dataset = NULL;
  if (!labels) return FAIL(context, TREADLE_ERROR_ARGUMENT, "labels is NULL");
  TRY(matrix_arrays_accept(context, arrays, &accepted));
  TRY(dataset_create(context, NULL, dataset));
  treadle_status status =
      take_arrays(context, &accepted, (row_block){.rows = accepted.rows, .label = labels, .group = groups}, *dataset);
  if (status == TREADLE_OK) return status;
  treadle_dataset_destroy(*dataset);
  *dataset = NULL;
  return status;
}
