/* A data set with each column divided by its greatest magnitude, and the way back for weights fitted to it. */
#ifndef TREADLE_DATA_SCALING_H
#define TREADLE_DATA_SCALING_H

#include "data/dataset.h"
#include "data/model.h"

/* Numbers that are not negative are in the order of their bits, which threads can compare and swap. */
typedef union {
  double value;
  uint64_t bits;
} column_magnitude;

typedef struct {
  treadle_dataset data; /* has blocks and values of its own, and borrows all else from the original */
  double *values;
  column_magnitude *magnitudes; /* of the original's columns */
} scaled_data;

/* The greatest magnitude in each column, for the caller to free; NULL when memory runs out. Long runs of empty columns
 * take up no memory. */
column_magnitude *column_magnitudes(const treadle_context *context, const treadle_dataset *data);

/* By the rows of all ranks. Alone, it gives NULL if every value is 1, since nothing would change.
 * After a failure too, destroy what it gives. */
treadle_status scaled_data_create(treadle_context *context, const treadle_dataset *data, scaled_data **scaled);
void scaled_data_destroy(scaled_data *scaled);

/* In both, `scaled` may be NULL. */
double scaled_column_divisor(const scaled_data *scaled, int64_t column);

/* Makes a model of the scaled data give the same scores on the original. */
void scaled_data_fold_into(const scaled_data *scaled, treadle_model *model);

#endif
