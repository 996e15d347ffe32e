/* Newton-CG on a block of columns. They step together, and each drops out when it is done. */
#ifndef TREADLE_TRAIN_NEWTON_H
#define TREADLE_TRAIN_NEWTON_H

#include "train/objective.h"

/* Runs until no column is FIT_RUNNING, or the fit must move. The scores must match the weights. */
treadle_status newton_minimise(objective *f, double progress_from, double progress_to);

/* Sets each column's step to a rough solution of H step = -gradient. `laboured` tells if some column gave up. */
treadle_status conjugate_gradient(objective *f, const column_set *columns, bool *laboured);

/* Moves each column's weights and scores along its step, unless that cannot lower its objective. */
treadle_status line_search(objective *f, const column_set *columns);

#endif
