/* One fold along a search: its classes, and the weights from which its next fits start. */
#ifndef TREADLE_TRAIN_SELECT_TRACK_H
#define TREADLE_TRAIN_SELECT_TRACK_H

#include "train/problem.h"

/* Start from {0}. */
typedef struct {
  int fold; /* from 1; 0 leaves no rows out */
  double cost_factor;
  class_list classes; /* of the rows that it trains on */

  double *weights, *stride; /* at the last cost, and their change from the one before; NULL if none are kept */
  int64_t length;
  int costs;                  /* that it has passed in this run */
  double stride_norm, growth; /* which is the ratio of the last two strides' norms */
} fold_track;

/* Makes room to keep `length` weights. */
treadle_status track_keep(treadle_context *context, int64_t length, fold_track *track);
void track_release(fold_track *track);

/* Begins another run of costs. */
void track_restart(fold_track *track);

static inline bool track_is_warm(const fold_track *track) { return track->costs > 0; }

/* Guesses the weights of a warm track, at a cost that is this many doublings on. */
void track_predict(const fold_track *track, int doublings, bool keeps_zeros, double *weights);

/* Takes in the weights at the next cost. Returns whether they have moved by more than the share `gap` of their norm,
 * which is assumed if none are kept. Less than that is the noise of a solver that stops at the gap. */
bool track_advance(fold_track *track, const double *weights, double gap);

#endif
