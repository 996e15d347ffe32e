/* A round trains and scores every fold at a few neighbouring costs, in tiles that fit memory. */
#ifndef TREADLE_TRAIN_SELECT_ROUNDS_H
#define TREADLE_TRAIN_SELECT_ROUNDS_H

#include "train/select/held_out.h"
#include "train/training.h"
#include "treadle/validate.h"

/* Costs side by side all start from the one before the first, which is a poorer guess for each in turn. */
enum { MOST_ROUND_COSTS = 4 };

/* What all the folds came to at one cost. */
typedef struct {
  treadle_path_point point; /* with what the fits tell: the rest is for the caller */
  treadle_predict_report measured;
  fit_state state; /* of a fit that stopped short, if any did */
  bool moved;      /* some fold's weights differ from those at the cost before */
} cost_outcome;

/* The caller's progress callback, and the part of the whole job that the tile in hand stands for. */
typedef struct {
  treadle_progress_callback *callback;
  void *user;
  double done, share;
} job_progress;

/* Start from {0}, and release it after a failure too. */
typedef struct {
  training *job;
  const treadle_dataset *held_out; /* NULL under cross-validation */
  compact_data *renumbered;        /* holds them, if the problem's columns are renumbered */
  held_out_scorer scorer;
  fold_track *tracks;
  int folds, tile_folds, most_costs;
  int points; /* in the whole job, of which each round does some */
  job_progress progress;
  double score_seconds;

  /* For each cost of the last round, weights from which a refit can start; NULL without one, or without room. */
  double *starts[MOST_ROUND_COSTS];
} fold_rounds;

/* Deals the folds, and opens the job's trainer for `points` costs. */
treadle_status rounds_open(treadle_context *context, training *job, const treadle_validate_options *options, int points,
                           bool refits, fold_rounds *rounds);
void rounds_release(fold_rounds *rounds);

/* Gives an outcome for each of `costs` costs, which double from the first. */
treadle_status rounds_run(fold_rounds *rounds, double first_cost, int costs, cost_outcome *outcomes);

#endif
