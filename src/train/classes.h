/* The classes of a data set, in a model's order, with LIBLINEAR's rules for their costs. */
#ifndef TREADLE_TRAIN_CLASSES_H
#define TREADLE_TRAIN_CLASSES_H

#include "train/problem.h"

typedef struct {
  int label;
  int64_t rows;
  double weight; /* of its rows together */
  double cost;
} class_record;

/* Start from {0}, and free() the records. */
typedef struct {
  class_record *record;
  int count, room;
} class_list;

treadle_status classes_list(treadle_context *context, const train_problem *problem, class_list *classes);

/* For the multiclass hinge: turns the problem's labels into numbers of classes, and gives it their costs and margins.
 */
treadle_status classes_tabulate(treadle_context *context, const class_list *classes, train_problem *problem);

#endif
