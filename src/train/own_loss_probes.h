/* The user's loss, sampled at one label over scores of many sizes, and what can be learnt from that. */
#ifndef TREADLE_TRAIN_OWN_LOSS_PROBES_H
#define TREADLE_TRAIN_OWN_LOSS_PROBES_H

#include "backend/own_loss.h"
#include "train/own_loss.h"

typedef struct {
  double score;
  loss_point at;
} loss_probe;

typedef struct {
  const own_loss *loss;
  double y;
  int count;
  loss_probe probes[LOSS_BLOCK_ROWS]; /* by rising score; only those where the loss is finite */
} loss_profile;

/* Completes up to LOSS_BLOCK_ROWS probes from their scores. False if the callback cancels. */
bool probe_loss(const own_loss *loss, double y, int count, loss_probe *probes);

/* Refuses a loss if the tangent at a probe passes above a neighbour, by more than rounding could explain. */
treadle_status profile_check_convexity(treadle_context *context, const loss_profile *profile);

/* For a formula that is convex. */
loss_smoothness profile_smoothness(const loss_profile *profile);

#endif
