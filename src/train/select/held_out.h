/* Scores each row with the model that was trained without it. */
#ifndef TREADLE_TRAIN_SELECT_HELD_OUT_H
#define TREADLE_TRAIN_SELECT_HELD_OUT_H

#include "train/metric_tally.h"
#include "train/select/tile.h"

/* A fold's model may order its classes otherwise than that of all the rows, or lack some. This makes one column of the
 * second from the first. */
typedef struct {
  int column;
  double sign, shift;
} column_source;

column_source column_source_in(const treadle_model *part, const treadle_model *whole, int column);

/* Start from {0}, and free() the sums. */
typedef struct {
  metric_plan plan; /* for the model of all the rows */
  double *sums;     /* of a tile's columns, as the device gave them; kept, since fresh pages are slow to fill */
  int64_t room;
} held_out_scorer;

/* Adds the rows that the tile's folds left out to one tally for each of its costs. If they left none out, `rows` are
 * other data, and the members' models must be finished. */
treadle_status held_out_score(trainer *t, held_out_scorer *scorer, const fit_tile *tile, const treadle_dataset *rows,
                              const int32_t *fold_of, metric_tally *tallies);

#endif
