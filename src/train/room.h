/* Divides a card's memory between the method's vectors and a matrix that does not fit whole. */
#ifndef TREADLE_TRAIN_ROOM_H
#define TREADLE_TRAIN_ROOM_H

#include "train/problem.h"

/* The matrix's share of the `unused` bytes, for blocks of up to `block_width` fits. `failed` is a share that has proved
 * too large, or 0. Returns 0 if no less would do. */
int64_t room_for_matrix(const train_problem *problem, int block_width, int64_t unused, int64_t failed);

#endif
