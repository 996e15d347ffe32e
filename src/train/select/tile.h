/* The models of several folds, each at several costs, solved as the columns of one problem. */
#ifndef TREADLE_TRAIN_SELECT_TILE_H
#define TREADLE_TRAIN_SELECT_TILE_H

#include "train/select/track.h"
#include "train/trainer.h"

/* One fold at one cost. */
typedef struct {
  treadle_model *model;
  int first_column, first_fit, fit_count; /* in the tile's problem */
  int64_t nonzero_weights;                /* not counting those of the bias */
  bool moved;                             /* from the weights at the cost before */
} tile_member;

/* Set the first four. A loss that ties the classes or ranks the rows takes one fold and one cost. */
typedef struct {
  fold_track *tracks; /* of folds with consecutive numbers */
  int folds;
  double first_cost;
  int costs; /* each twice the one before */

  tile_member *members;
  train_problem problem; /* borrows from that of all the rows whatever it does not need its own of */
  treadle_model wide;    /* the members' columns, side by side */
  treadle_dataset *copy; /* of the rows outside the fold, for a loss that cannot leave any out */
} fit_tile;

static inline tile_member *tile_member_at(const fit_tile *tile, int fold, int cost) {
  return &tile->members[cost * tile->folds + fold];
}

/* Leaves each member with its trained model, and each track at the last cost. After a failure too, release the tile. */
treadle_status tile_solve(trainer *t, const train_problem *whole, fit_tile *tile);
void tile_release(const train_problem *whole, fit_tile *tile);

#endif
