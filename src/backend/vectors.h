/* Blocks of vectors in a back end's memory: one column for each model that is being trained. */
#ifndef TREADLE_BACKEND_VECTORS_H
#define TREADLE_BACKEND_VECTORS_H

#include "base/integers.h"

#include <stddef.h>

enum {
  MOST_WIDTH = 16,  /* columns in a block: 16 floats fill a cache line */
  VECTOR_PITCH = 32 /* columns start at multiples of this, with zeros between, so kernels may read whole lines */
};

typedef enum { FLOAT32, FLOAT64 } number_type;

/* Each column is contiguous, so one that has converged costs nothing while the others go on. */
typedef struct {
  void *data;
  int64_t stride;
  number_type type;
} vectors;

/* The columns that an operation works on. */
typedef struct {
  int count;
  int member[MOST_WIDTH];
} column_set;

/* Of the narrowest block that has these columns. */
PORTABLE int column_set_width(const column_set *columns) {
  int width = 0;
  for (int k = 0; k < columns->count; k++) width = (int)greatest(width, columns->member[k] + 1);
  return width;
}

PORTABLE size_t number_bytes(number_type type) { return type == FLOAT64 ? sizeof(double) : sizeof(float); }

PORTABLE void *vectors_column(vectors block, int column) {
  return (char *)block.data + (size_t)(column * block.stride) * number_bytes(block.type);
}

/* The columns of a block from `first` on. */
PORTABLE vectors vectors_from(vectors block, int first) {
  block.data = vectors_column(block, first);
  return block;
}

/* Sparse kernels interleave several columns, padded to one of the widths 1, 4, 8 and 16. */
PORTABLE int packed_width(int columns) { return columns == 1 ? 1 : columns <= 4 ? 4 : columns <= 8 ? 8 : MOST_WIDTH; }

#endif
