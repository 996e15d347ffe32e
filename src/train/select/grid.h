/* The costs and tubes that a search tries. For -s 0, 2 and 11 they are LIBLINEAR's. */
#ifndef TREADLE_TRAIN_SELECT_GRID_H
#define TREADLE_TRAIN_SELECT_GRID_H

#include "train/problem.h"
#include "treadle/validate.h"

enum { MOST_TUBES = 20 };

/* Costs that double, at one value of the loss's parameter. */
typedef struct {
  double parameter, first_cost;
  int count;
} cost_run;

/* Without a search it has one point. */
typedef struct {
  cost_run run[MOST_TUBES];
  int runs, points;
  bool searches_tube;
} search_grid;

/* `tube_is_fixed` if the caller gave the loss its parameter. */
treadle_status search_grid_make(treadle_context *context, const train_problem *problem,
                                const treadle_validate_options *options, bool tube_is_fixed, search_grid *grid);

#endif
