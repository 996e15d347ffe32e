/* The parts of an iteration, a file each. */
#ifndef TREADLE_TRAIN_NEWTON_STEPS_H
#define TREADLE_TRAIN_NEWTON_STEPS_H

#include "train/newton/objective.h"

/* Sets each column's step to a rough solution of H step = -gradient. `laboured` tells if some column gave up. */
treadle_status conjugate_gradient(objective *f, const column_set *columns, bool *laboured);

/* Moves each column's weights and scores along its step, unless that cannot lower its objective. */
treadle_status line_search(objective *f, const column_set *columns);

/* Moves a free bias to where the objective is least, which takes no product. `settled` is by column, and is left
 * alone except where that point was not found. */
treadle_status settle_bias(objective *f, const column_set *columns, bool settled[MOST_WIDTH]);

/* Finds what certify_column() needs to know of the data. */
treadle_status certificates_start(objective *f);

/* From a column's evaluation, sets its fit's objective and excess. */
void certify_column(objective *f, int column, bool bias_is_settled);

/* The squared residual that is worth no further conjugate gradients. */
double residual_goal(const objective *f, int column);

/* The augmented Lagrangian's outer loop. The second renews the multipliers of the columns that are ready for it, which
 * must have just been evaluated, and lists them: they are to be evaluated again. */
treadle_status multipliers_start(objective *f);
treadle_status multipliers_renew(objective *f, const column_set *columns, column_set *renewed);

/* The part of a column's excess that Newton's steps can remove, while its multipliers stay as they are. */
double inner_excess(const objective *f, int column);

/* While its inner excess is above this share of its softening gap, a column keeps its multipliers. */
#define READY_SHARE 0.1

#endif
