#include "train/select/track.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define MOST_GROWTH 2.0 /* as under a tiny cost, where the weights are in proportion to it */

/* A stride shorter than this share of the weights' norm is not continued, so that they can come to rest. */
#define SETTLED_SHARE 0.01

treadle_status track_keep(treadle_context *context, int64_t length, fold_track *track) {
  track->weights = allocate_zeroed(2 * length, sizeof *track->weights);
  if (!track->weights) return OUT_OF_MEMORY(context);
  track->stride = track->weights + length;
  track->length = length;
  return TREADLE_OK;
}

void track_release(fold_track *track) {
  free(track->weights);
  free(track->classes.record);
}

void track_restart(fold_track *track) {
  if (track_is_warm(track)) memset(track->weights, 0, (size_t)track->length * sizeof *track->weights);
  track->costs = 0;
}

/* Each further stride is taken to point as the last did, and to grow as that did. */
void track_predict(const fold_track *track, int doublings, bool keeps_zeros, double *weights) {
  double reach = 0;
  for (int i = 0; i < doublings; i++) reach = (reach + 1) * track->growth;
  for (int64_t j = 0; j < track->length; j++) {
    double guess = track->weights[j] + reach * track->stride[j];
    weights[j] = keeps_zeros && guess * track->weights[j] <= 0 ? 0 : guess;
  }
}

bool track_advance(fold_track *track, const double *weights, double gap) {
  if (!track->weights) return true;
  double stride_squares = 0, squares = 0;
  for (int64_t j = 0; j < track->length; j++) {
    track->stride[j] = weights[j] - track->weights[j];
    track->weights[j] = weights[j];
    stride_squares += track->stride[j] * track->stride[j];
    squares += weights[j] * weights[j];
  }
  double norm = sqrt(stride_squares);
  bool goes_on = track->costs > 0 && norm > SETTLED_SHARE * sqrt(squares);
  track->growth = goes_on ? fmin(MOST_GROWTH, norm / track->stride_norm) : 0;
  track->stride_norm = norm;
  return track->costs++ > 0 && norm > gap * sqrt(squares);
}
