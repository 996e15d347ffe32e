/* The weights of a model that is being read. They take memory only as they come, so neither a header that promises too
 * many nor a file that is mostly zeros costs more than what it holds. */
#ifndef TREADLE_IO_MODEL_ROWS_H
#define TREADLE_IO_MODEL_ROWS_H

#include "data/model.h"
#include "io/buffer.h"

typedef struct {
  treadle_model *model; /* has no weights until the store is finished */
  int64_t span;
  int64_t rows;    /* of the full array, up to the last that has come */
  bool is_full;    /* `weights` holds them all */
  buffer weights;  /* of double */
  buffer features; /* of int32_t: of the rows that are kept, unless it is full */
} row_store;

row_store row_store_begin(treadle_model *model, int64_t span, bool is_listed);
void row_store_release(row_store *store);

/* These give false when memory runs out. */

/* The next rows of the full array. */
bool row_store_add(row_store *store, const double *weights, int64_t rows);

/* A row from a file that lists them. The bias is the feature `span`. */
bool row_store_add_listed(row_store *store, int64_t feature, const double *weights);

/* Hands the weights over to the model. */
bool row_store_finish(row_store *store);

#endif
