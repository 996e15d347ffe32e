/* Newton-CG on a block of columns. They step together, and each drops out when it is done. */
#ifndef TREADLE_TRAIN_NEWTON_H
#define TREADLE_TRAIN_NEWTON_H

#include "train/newton/objective.h"
#include "train/weights.h"

/* Works on `count` of the problem's fits until they end or must move, and stores their weights in the model. */
treadle_status newton_solve(const train_problem *problem, int first, int count, const weight_map *map,
                            placement *place);

/* Sets each column's step to a rough solution of H step = -gradient. `laboured` tells if some column gave up. */
treadle_status conjugate_gradient(objective *f, const column_set *columns, bool *laboured);

/* Moves each column's weights and scores along its step, unless that cannot lower its objective. */
treadle_status line_search(objective *f, const column_set *columns);

#endif
