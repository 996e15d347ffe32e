/* Divides a card's memory between the method's vectors and a matrix that does not fit whole. */
#ifndef TREADLE_TRAIN_ROOM_H
#define TREADLE_TRAIN_ROOM_H

#include "train/problem.h"

/* An estimate of what the vectors cannot begin without. Blocks have up to `block_width` fits, and only a process that
 * is alone can narrow them. */
int64_t room_for_vectors(const train_problem *problem, int block_width);

typedef struct {
  int block_width;
  int64_t unused;   /* bytes on the card */
  int64_t failed;   /* a room that has proved too large, or 0 */
  bool is_demanded; /* there is no other device, so even a doubtful room is worth trying */
} room_request;

/* The matrix's share of the unused bytes, or 0 if none would do. */
int64_t room_for_matrix(const train_problem *problem, const room_request *request);

#endif
