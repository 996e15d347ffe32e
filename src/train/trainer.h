/* Hands a problem's fits to their method, a block at a time, on the device that suits the job. The choice of device
 * and the prepared matrix last from one round of fits to the next. */
#ifndef TREADLE_TRAIN_TRAINER_H
#define TREADLE_TRAIN_TRAINER_H

#include "train/placement.h"
#include "train/weights.h"

/* Start from {0}. Once open it must not be copied, since its matrix points into its placement. */
typedef struct {
  placement place;
  matrix *x;              /* NULL until a method needs it */
  int32_t *source_column; /* of the matrix's columns */
  matrix *lines;          /* the data as descent takes them; likewise */
  treadle_method method;  /* the last that worked */
  const char *device;     /* the name of the last that worked */
  double prepare_seconds, solve_seconds;
  double wait_seconds; /* for the chosen device to start, which is a part of preparing */
} trainer;

/* Chooses the device for about `rounds` problems such as this. All must have its data, bias, loss and method. */
treadle_status trainer_open(treadle_context *context, const train_problem *problem, double rounds, trainer *t);
void trainer_release(trainer *t);

/* How many fits the problem's method takes at once. */
int trainer_block_width(const train_problem *problem);

/* Works until none of the problem's fits is running, and leaves their weights in its model. */
treadle_status trainer_solve(trainer *t, train_problem *problem);

#endif
