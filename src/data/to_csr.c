/* Copies a data set out, a block to a thread. */
#include "base/error.h"
#include "base/threads.h"
#include "data/dataset.h"

#include <string.h>

treadle_status treadle_dataset_to_csr(treadle_context *context, const treadle_dataset *dataset, int64_t *row_start,
                                      int32_t *column_of, double *values, double *labels, int64_t *groups) {
  TRY(dataset_expect_on_host(context, dataset, "copying to CSR"));
#pragma omp parallel for num_threads(threads_for(context->threads, dataset->block_count, 1))
  for (int64_t b = 0; b < dataset->block_count; b++) {
    const row_block *block = &dataset->blocks[b];
    int64_t row = block->first_row, entry = block->first_entry;
    if (row_start) dataset_copy_starts(dataset, row, block->rows, row_start + row);
    dataset_copy_entries(dataset, entry, block_entries(block), column_of ? column_of + entry : NULL,
                         values ? values + entry : NULL);
    if (labels) memcpy(labels + row, block->label, (size_t)block->rows * sizeof *labels);
    for (int64_t i = 0; groups && i < block->rows; i++) groups[row + i] = block->group ? block->group[i] : 0;
  }
  if (row_start) row_start[dataset->rows] = dataset->entries;
  return TREADLE_OK;
}
