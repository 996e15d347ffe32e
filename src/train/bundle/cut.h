/* Where along a step the next plane touches the risk, and how closely. Both functions leave its tangent in the risk.
 * `size` is the magnitude of the objective. */
#ifndef TREADLE_TRAIN_BUNDLE_CUT_H
#define TREADLE_TRAIN_BUNDLE_CUT_H

#include "train/bundle/search.h"

typedef struct {
  bool may_explode;
  double blur; /* for the next blunt plane; 0 if planes are plain tangents */
  int steps;
  double usual_length, usual_gain; /* of the recent steps */
} cutter;

/* `first_risk` sets the scale of the first blur. */
cutter cutter_start(const train_problem *problem, double first_risk);

/* At the end of the step, as in the plain method. */
treadle_status cut_at_minimiser(const cutter *cut, ray *line, double size);

/* A little beyond the best point of a line search, which has gained `gain` of the `excess`. */
treadle_status cut_beyond_best(cutter *cut, ray *line, double gain, double excess, double size);

#endif
