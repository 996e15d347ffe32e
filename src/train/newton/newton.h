/* Newton-CG on a block of fits. They step together, and each drops out when it is done. */
#ifndef TREADLE_TRAIN_NEWTON_NEWTON_H
#define TREADLE_TRAIN_NEWTON_NEWTON_H

#include "train/placement.h"
#include "train/weights.h"

/* Works on `count` of the problem's fits until they end or must move, and stores their weights in the model.
 * A kinked loss is minimised by an augmented Lagrangian. Under a loss that ties the classes, the count is 1. */
treadle_status newton_solve(const train_problem *problem, int first, int count, const weight_map *map,
                            placement *place);

#endif
