/* Cuts regions of a grid into the boxes that should take the least time. */
#ifndef TREADLE_BACKEND_CUDA_HEAT_CUTS_H
#define TREADLE_BACKEND_CUDA_HEAT_CUTS_H

#include "backend/cuda/heat_plan.h"

/* The cells from `first` up to, but without, `end`. It may be empty. */
typedef struct {
  int64_t first[AXES], end[AXES];
} cell_block;

/* What a launch costs, in a multiprocessor's cycles, as all costs here are. */
#define LAUNCH_CYCLES 6000.0

typedef struct {
  const body *b;
  const heat_limits *limits;
  const cell_block *regions;
  int64_t region_count;
  int depth;
} cut_job;

typedef struct {
  int thread_cells; /* the most in any box */
  int64_t boxes;
  double cycles; /* of a trip; infinite if no box is large enough for the depth */
} cut_choice;

cut_choice choose_cuts(const cut_job *job);

/* Fills in the plan's depth, boxes and memory. */
treadle_status make_cuts(treadle_context *context, const cut_job *job, cut_choice choice, heat_plan *plan);

#endif
