/* A training job as a list of fits: one for each column of the model, unless the loss ties the columns together. */
#ifndef TREADLE_TRAIN_PROBLEM_H
#define TREADLE_TRAIN_PROBLEM_H

#include "backend/backend.h"
#include "data/compaction.h"
#include "data/model.h"
#include "data/scaling.h"
#include "train/fit.h"
#include "train/options.h"
#include "train/own_loss.h"

typedef struct {
  int label;
  int64_t rows;
  double weight; /* of its rows together */
  double factor; /* by which the cost is multiplied for it */
  int64_t first; /* when its first row was met */
} class_record;

/* In a model's order; empty unless the loss classifies. Start from {0}, and free() the records. */
typedef struct {
  class_record *record;
  int count, room;
  int64_t rows;
} class_list;

typedef struct {
  const treadle_dataset *data;   /* as the fits see them */
  treadle_dataset *widened;      /* holds them, if another rank has more columns; otherwise NULL */
  feature_numbering used;        /* the original's columns that they have, if the rest are left out */
  compact_data *compact;         /* holds them in that case; otherwise NULL */
  const data_schema *schema;     /* of the data as they were read */
  scaled_data *scaled;           /* holds them, if they are scaled; otherwise NULL */
  treadle_train_options options; /* with the cost, the task and the method settled */
  own_loss *own;                 /* NULL for a loss that is built in */
  loss_smoothness smoothness;
  penalty_rule penalty;
  bool method_is_auto;  /* the caller left it open, so a device may put a faster one first */
  column_fit fresh_fit; /* the rules for stopping, which start_fit() gives to each fit */
  double *labels;       /* of all the rows; under a loss that ties the classes, the numbers of those */
  int32_t *folds;       /* each row's, from 1; NULL if no fit leaves any out. Their weights are options.row_weights */
  int64_t *groups;      /* for ranking; NULL if all rows are one group */
  class_list classes;   /* of all the rows */
  double *class_costs, *class_margins; /* of a class_table */

  struct {
    int64_t rows, entries, first_row; /* the last is the number of this rank's first among them */
    double largest_label;             /* in magnitude */
    int ranks;
  } all; /* the data of all ranks together */

  treadle_model *model; /* holds the weights of every column that is not on a back end */
  column_fit *fits;
  int fit_count, fit_width; /* whose product is the model's columns */
  double started;           /* when solving began, for the trace */

  struct checkpoint *checkpoint; /* NULL unless this rank writes one */
} train_problem;

/* After a failure too, release the problem. */
treadle_status problem_create(treadle_context *context, const treadle_dataset *data,
                              const treadle_train_options *options, train_problem *problem);
void train_problem_release(train_problem *problem);

/* Poses its fits afresh, at the cost and the parameter that its options now hold. */
treadle_status problem_pose(treadle_context *context, train_problem *problem);

/* For a part of the rows, which have these classes: a model of zeros, and one of its fits. */
treadle_status problem_create_model(treadle_context *context, const train_problem *problem, const class_list *classes,
                                    treadle_model **model);
column_fit problem_pose_fit(const train_problem *problem, const class_list *classes, int fit, double cost);

/* The precision in which steps begin. */
static inline number_type problem_precision(const train_problem *problem, const matrix *x) {
  return x->double_only || problem->options.precision == TREADLE_PRECISION_DOUBLE ? FLOAT64 : FLOAT32;
}

/* What a row's loss is multiplied by in a fit: 0 if the fit leaves it out. */
static inline double fit_row_cost(const train_problem *problem, const column_fit *fit, int64_t row) {
  if (problem->folds && problem->folds[row] == fit->target.fold) return 0;
  double label = problem->labels[row];
  double cost =
      loss_ties_classes(problem->options.loss) ? problem->class_costs[(int)label] : target_cost(fit->target, label);
  return problem->options.row_weights ? cost * problem->options.row_weights[row] : cost;
}

/* Tells the caller's trace function, if there is one, where a fit stands. */
void problem_trace(const train_problem *problem, const column_fit *fit, int planes);

#endif
