/* Chooses the device for a fit, and decides when one that began on the CPU should move to the GPU.
 * It counts work, never time, so the same job takes the same path on every run. */
#ifndef TREADLE_TRAIN_PLACEMENT_H
#define TREADLE_TRAIN_PLACEMENT_H

#include "backend/cpu/cpu.h"
#include "train/problem.h"

typedef struct {
  double rows, columns, entries, rounds;
  double hardness; /* the pairs of products that an easy fit takes, over those of a logistic one */
  bool dense;
} job_size;

typedef struct {
  treadle_context *context;
  cpu_backend cpu;
  backend *chosen;
  bool may_hand_over;
  bool is_fixed;         /* other ranks are in step with the fit, so it cannot start again elsewhere */
  bool needs_gpu;        /* the caller asked for it, or the data are there */
  bool descends;         /* coordinate descent has the fits first */
  double descent_passes; /* that it may spend on one before the GPU would be faster */
  bool gpu_pays;         /* for the usual method */
  job_size size;
  int width;               /* of a usual product */
  int64_t room;            /* that the matrix may keep on the card; 0 for all of it */
  int64_t products;        /* pairs, on any device */
  double cpu_seconds;      /* estimated from the work done so far */
  double starting_seconds; /* the part of those since CUDA was started */
} placement;

/* For a job of about `rounds` problems such as this. */
treadle_status placement_choose(treadle_context *context, const train_problem *problem, double rounds,
                                placement *place);

/* Chooses again, for the usual method, when descent has left fits unfinished. */
treadle_status placement_leave_descent(placement *place);

/* Counts a pair of products on `width` columns. This may change the chosen back end. */
void placement_count_pair(placement *place, int width);

/* Whether a fit on this matrix should go on elsewhere, from where it stands. */
static inline bool placement_must_move(const placement *place, const matrix *x) {
  return !place->is_fixed && place->chosen != x->owner;
}

/* Whether a failure is one that another placement might escape. */
bool placement_may_retreat(const placement *place, treadle_status status);

/* After such a failure, once the matrix is released: whether the fit may go on, in blocks of up to `block_width` fits.
 * It then has a smaller room on the card or, if that would be slower, the CPU. The user is told of the second. */
bool placement_retreat(placement *place, const train_problem *problem, int block_width, treadle_status status);

#endif
