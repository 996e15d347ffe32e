/* The objective along a step: a convex function of the length, known by its values and slopes. */
#ifndef TREADLE_TRAIN_BUNDLE_SEARCH_H
#define TREADLE_TRAIN_BUNDLE_SEARCH_H

#include "train/bundle/risk.h"

typedef struct {
  double length;
  double objective, slope; /* infinity where they overflow or are undefined */
  double risk;
} ray_point;

typedef struct {
  risk *risk;
  double penalty, weight_along_step, step_squared; /* w'w / 2, w's and s's */
  ray_point best;                                  /* of those seen; at first, the point of length 0 */
} ray;

static inline double ray_penalty(const ray *line, double length) {
  return line->penalty + length * (line->weight_along_step + length * line->step_squared / 2);
}

/* Evaluates a point, which may become the best. */
treadle_status ray_probe(ray *line, double length, ray_point *at);

/* Looks for the least objective, from a guess at its length, until less than `negligible` seems left to gain. */
treadle_status ray_search(ray *line, double guess, double negligible);

#endif
