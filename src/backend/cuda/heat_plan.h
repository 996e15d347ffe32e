/* How a body is shared among tiles and boxes, and how many steps they take a trip. It touches no card. */
#ifndef TREADLE_BACKEND_CUDA_HEAT_PLAN_H
#define TREADLE_BACKEND_CUDA_HEAT_PLAN_H

#include "backend/body.h"
#include "backend/cuda/heat_layout.h"

/* The greatest of each in a body. Kernels take shares of them, which a float can hold whatever the units. */
typedef struct {
  double conductivity, diffusivity;
} heat_scales;

static inline double diffusivity_in(const body *b, int64_t cell) {
  return value_in(&b->conductivity, cell) / value_in(&b->capacity, cell);
}

static inline double heating_in(const body *b, int64_t cell, double source) {
  double spacing = mesh_spacing(&b->grid, 0);
  return source * spacing * spacing / value_in(&b->conductivity, cell);
}

typedef struct {
  bool is_float;
  int multiprocessors, tiles_each; /* the second is how many tiles one of them runs at once */
  int shared_bytes;                /* for a block */
  int most_steps;
} heat_limits;

typedef struct {
  int depth;
  heat_tiling tiling;
  int64_t tile_count; /* 0 if boxes do everything */
  heat_medium *media;

  heat_box *boxes; /* no two own the same cell */
  int64_t box_count;
  box_memory memory; /* enough for any */
} heat_plan;

/* The cells from the start of one row of temperatures to that of the next. */
int64_t heat_pitch(const mesh *grid);

/* The plan is to be released after a failure too. */
treadle_status heat_plan_make(treadle_context *context, const body *b, heat_scales scales, const heat_limits *limits,
                              heat_plan *plan);
void heat_plan_release(heat_plan *plan);

#endif
