/* The matrix in a .npy or .npz file, dense or sparse, a row at a time. */
#ifndef TREADLE_IO_ARRAYS_ARRAY_TABLE_H
#define TREADLE_IO_ARRAYS_ARRAY_TABLE_H

#include "io/arrays/npz.h"

/* Starts as zeros. */
typedef struct {
  int64_t rows, columns;
  npy_array dense;
  sparse_entries sparse;
  int64_t *row_start;      /* NULL if it is dense */
  int64_t *order;          /* of the sparse entries by row; NULL if they stand so */
  const char *labels_name; /* NULL unless the file has an array of labels */
  npy_array labels;
} array_table;

/* Release the table even after a failure. */
treadle_status array_table_read(input_file *input, array_table *table);
void array_table_release(array_table *table);

/* The most entries that array_table_row() writes. */
static inline int64_t array_table_row_room(const array_table *table, int64_t row) {
  return table->row_start ? table->row_start[row + 1] - table->row_start[row] : table->columns;
}

/* Gives a row's entries in rising columns, and returns their number. Some may be 0, and cells left out are. */
int64_t array_table_row(const array_table *table, int64_t row, int32_t *column, double *value);

#endif
