/* An endless supply of labelled sparse rows that look like text: Zipf columns, topics and uneven lengths.
 * A row depends on its number alone, so any thread can draw any row. */
#ifndef TREADLE_GENERATE_POPULATION_H
#define TREADLE_GENERATE_POPULATION_H

#include "random.h"

#include <stdbool.h>

typedef struct set_shape {
  const char *name;
  int32_t rows, columns, mean_length;
  bool binary; /* every value is 1; otherwise rows are tf-idf, of unit length */
} set_shape;

enum { SHAPE_COUNT = 5 };
extern const set_shape SHAPES[SHAPE_COUNT];

/* NULL if there is none. */
const set_shape *shape_named(const char *name);

typedef struct population {
  set_shape shape;
  int32_t *column_of_rank; /* rank 0 is the commonest column */
  float *planted;          /* the weights that decide the labels */
  random_stream noise;     /* one normal a row, added to its margin */
} population;

/* Consecutive rows in compressed sparse row form. Columns count from 0 and rise within a row. */
enum { BLOCK_ROWS = 256 };
typedef struct row_block {
  int32_t rows;
  int32_t start[BLOCK_ROWS + 1];
  float label[BLOCK_ROWS];
  int32_t *column;
  float *value;
} row_block;

/* Both return false when memory runs out, and their result must be released either way. */
bool population_create(const set_shape *shape, population *source);
bool population_draw(const population *source, int64_t first_row, int32_t rows, row_block *block);

void population_release(population *source);
void row_block_release(row_block *block);

#endif
