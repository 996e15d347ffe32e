/* The classes of a data set, in a model's order, with LIBLINEAR's rules for their costs. */
#ifndef TREADLE_TRAIN_CLASSES_H
#define TREADLE_TRAIN_CLASSES_H

#include "train/problem.h"

/* Lists the classes of all the rows as the problem's own. */
treadle_status classes_list(treadle_context *context, train_problem *problem);

/* A run of the rows of all ranks, which holds this rank's, in some order. */
typedef struct {
  int64_t first, count;
  int32_t *row; /* counted from the first; NULL for the order that they have */
} row_order;

/* Counts the classes of this rank's rows outside a fold, as if those stood alone in the order given. Any thread may
 * call it. False when memory runs out. */
bool classes_outside_fold(const train_problem *problem, const row_order *order, int fold, class_list *classes);

/* Joins such counts of all ranks, and gives the classes their order and their factors. */
treadle_status classes_complete(treadle_context *context, const train_problem *problem, class_list *classes);

/* The place of the class with this label, or -1. */
int classes_find(const class_list *classes, int label);

/* For a loss that ties the classes, which may be fewer than the problem's own: overwrites its labels with the numbers
 * of those, and replaces its tables of their costs and margins. */
treadle_status classes_tabulate(treadle_context *context, const class_list *classes, train_problem *problem);

/* A bound on the number of classes, which takes no pass over the labels. */
int64_t classes_at_most(const treadle_dataset *data);

#endif
