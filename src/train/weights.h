/* Moves weights between the model, in the data's column order, and an objective, in its matrix's. */
#ifndef TREADLE_TRAIN_WEIGHTS_H
#define TREADLE_TRAIN_WEIGHTS_H

#include "train/objective.h"

typedef struct {
  treadle_model *model;
  int32_t *source_column; /* the model's row for each column of the matrix */
} weight_map;

/* Gives the objective the weights of the model's columns from `first`, and the scores that go with them. */
treadle_status weights_load(const weight_map *map, int first, objective *f);

treadle_status weights_store(const weight_map *map, int first, const objective *f);

#endif
