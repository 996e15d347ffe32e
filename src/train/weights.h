/* Moves weights between the model, in the data's column order, and a back end, in its matrix's. */
#ifndef TREADLE_TRAIN_WEIGHTS_H
#define TREADLE_TRAIN_WEIGHTS_H

#include "backend/backend.h"
#include "data/model.h"

enum { WEIGHT_GRAIN = 1 << 15 }; /* weights that pay for waking a thread */

typedef struct {
  treadle_model *model;
  matrix *x;
  int32_t *source_column; /* the model's row for each column of the matrix */
} weight_map;

/* The block of doubles holds `width` of the model's columns, from `first`. */
treadle_status weights_load(const weight_map *map, int first, int width, vectors weight);
treadle_status weights_store(const weight_map *map, int first, int width, vectors weight);

/* Sets to 0 the weights of the columns that the matrix leaves out. */
treadle_status weights_clear_unseen(const weight_map *map);

#endif
