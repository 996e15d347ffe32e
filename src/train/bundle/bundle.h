/* The bundle method of Teo, Vishwanathan, Smola and Le, with the line search of Franc and Sonnenburg. */
#ifndef TREADLE_TRAIN_BUNDLE_BUNDLE_H
#define TREADLE_TRAIN_BUNDLE_BUNDLE_H

#include "train/placement.h"
#include "train/weights.h"

/* Works on the problem's fit number `fit` until it ends or must move, and stores its weights in the model. */
treadle_status bundle_solve(const train_problem *problem, int fit, const weight_map *map, placement *place);

#endif
