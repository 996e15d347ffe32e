/* What becomes of the columns of an array. It is a table without a header, and an array of labels that comes with it
 * counts as its last column. */
#ifndef TREADLE_IO_ARRAYS_ARRAY_COLUMNS_H
#define TREADLE_IO_ARRAYS_ARRAY_COLUMNS_H

#include "data/dataset.h"
#include "io/arrays/array_table.h"

enum { NO_FEATURE = -1, NO_COLUMN = -1 };

typedef struct {
  int32_t feature; /* or NO_FEATURE */
  double fill;     /* for a NaN */
} column_use;

typedef struct {
  int64_t label;    /* its column of the matrix, or NO_COLUMN */
  column_use *uses; /* by column; NULL if all but the label are features. The caller frees it */
  treadle_missing missing;
  bool lacks_labels;
} column_plan;

/* Also gives the data set its number of columns, and unless it is read like another, its schema without the means. */
treadle_status plan_columns(const input_file *input, const array_table *table, const treadle_read_options *options,
                            treadle_dataset *dataset, column_plan *plan);

static inline column_use use_of_column(const column_plan *plan, int32_t column) {
  if (plan->uses) return plan->uses[column];
  return (column_use){column == plan->label ? NO_FEATURE : column - (plan->label == 0), 0};
}

#endif
