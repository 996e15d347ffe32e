#include "io/libsvm_base.h"

#include "base/threads.h"
#include "io/file_error.h"

enum { SHIFT_GRAIN = 1 << 18 }; /* entries: about as long to shift as a thread takes to wake */

/* The block's arrays are the reader's own until it hands them over. */
static void shift_columns(const row_block *block) {
  int32_t *column = (int32_t *)block->column;
  for (int64_t i = 0, entries = block_entries(block); i < entries; i++) column[i]++;
}

static void drop_index_zero(parsed_rows *rows) {
  int64_t *start = (int64_t *)rows->starts.bytes, kept = 0;
  int32_t *column = (int32_t *)rows->column_numbers.bytes;
  double *value = rows->block.value ? (double *)rows->values.bytes : NULL;
  for (int64_t row = 0, entry = 0; row < rows->block.rows; row++) {
    for (; entry < start[row + 1]; entry++) {
      if (column[entry] < 0) continue;
      if (value) value[kept] = value[entry];
      column[kept++] = column[entry];
    }
    start[row + 1] = kept;
  }
}

void libsvm_apply_base(parsed_rows *rows, bool zero_based) {
  if (rows->block.rows == 0) return;
  if (zero_based) {
    shift_columns(&rows->block);
    rows->columns++;
  } else if (rows->index_zero_line) {
    drop_index_zero(rows);
  }
}

void libsvm_warn_of_base(const input_file *input, bool zero_based, int64_t trained_columns, int64_t columns,
                         int64_t index_zero_line) {
  if (trained_columns == 1 && columns == zero_based && !index_zero_line)
    notify(input->context, TREADLE_WARNING,
           "%s: each number is taken for the label of a row with no entries. If they are the values of the feature, "
           "put a line with a name above them",
           input->name);
  if (!zero_based && index_zero_line)
    notify(input->context, TREADLE_WARNING,
           "%s: line %" PRId64 ": index 0 is ignored, here and below, since the training data had none. If the same "
           "feature was index 1 there, add 1 to every index of this file",
           input->name, index_zero_line);
  if (zero_based && !index_zero_line && columns == trained_columns + 1)
    notify(input->context, TREADLE_WARNING,
           "%s: the training data had indices from 0 to %" PRId64 ", but this file has no 0 and ends at %" PRId64
           ". If it counts from 1, take 1 off every index",
           input->name, trained_columns - 1, trained_columns);
}

void libsvm_count_from_zero(treadle_context *context, treadle_dataset *dataset) {
#pragma omp parallel for num_threads(threads_for(context->threads, dataset->entries, SHIFT_GRAIN))
  for (int64_t block = 0; block < dataset->block_count; block++) shift_columns(&dataset->blocks[block]);
  dataset->columns++;
  dataset->schema.zero_based = true;
}

static int64_t first_row_beyond_limit(const treadle_dataset *dataset) {
  for (const row_block *block = dataset->blocks; block < dataset->blocks + dataset->block_count; block++)
    for (int64_t row = 0; row < block->rows; row++)
      if (block->start[row + 1] > block->start[row] && block->column[block->start[row + 1] - 1] >= MOST_COLUMNS)
        return block->first_row + row;
  return 0;
}

treadle_status libsvm_check_width(treadle_context *context, const treadle_dataset *dataset) {
  if (dataset->columns <= MOST_COLUMNS) return TREADLE_OK;
  return FAIL_AT_LINE(context, dataset->name, dataset_line(dataset, first_row_beyond_limit(dataset)),
                      "index too large: indices that count from 0 end at %" PRId64, MOST_COLUMNS - 1);
}
