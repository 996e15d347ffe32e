/* Keeps the weights of a fit in a model file as it goes, so that another fit can start from them.
 * It only reads the fit, whose bits therefore do not depend on when it writes, or whether it can. */
#ifndef TREADLE_TRAIN_CHECKPOINT_H
#define TREADLE_TRAIN_CHECKPOINT_H

#include "train/problem.h"
#include "train/weights.h"

typedef struct checkpoint {
  treadle_context *context;
  double tried_at; /* by the clock: when the last writing ended, or the job began */
  bool is_failing; /* and the user has been told */
  bool is_last;    /* what a cancelled fit had is written */
} checkpoint;

/* Columns of the model whose weights are on a back end, and newer there. */
typedef struct {
  const weight_map *map;
  int first, width;
  vectors weight;
  treadle_status (*find_threshold)(const void *fit, double *rho); /* NULL unless the model's rho follows from them */
  const void *fit;
} live_weights;

treadle_status checkpoint_check_options(treadle_context *context, const treadle_train_options *options);

/* If the problem's options ask for one, and this rank is to write it: checks the path, and lends `state` to the
 * problem. For any other problem the functions below do nothing. */
treadle_status checkpoint_open(treadle_context *context, train_problem *problem, checkpoint *state);

/* Writes if the interval has passed, and warns if it cannot. `live` is NULL if the model holds all the weights. */
void checkpoint_if_due(const train_problem *problem, const live_weights *live);

/* Returns `status`, which ended an iteration, after writing if that is a cancellation. */
treadle_status checkpoint_if_cancelled(const train_problem *problem, const live_weights *live, treadle_status status);

/* Returns `status`, which ended the solving, after writing if there is work left for another fit. */
treadle_status checkpoint_close(const train_problem *problem, treadle_status status);

#endif
