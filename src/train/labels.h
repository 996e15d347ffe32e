/* What each task and loss asks of the numbers in a data set. A refusal names the line. */
#ifndef TREADLE_TRAIN_LABELS_H
#define TREADLE_TRAIN_LABELS_H

#include "train/problem.h"

/* Copies the labels and groups into the problem, settles its task, and checks them, the values and the
 * weights of the rows. */
treadle_status labels_take(treadle_context *context, train_problem *problem);

#endif
