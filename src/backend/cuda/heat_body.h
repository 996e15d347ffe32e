/* A body as the kernels of explicit steps take it: its arrays, and tables of what changes from step to step. */
#ifndef TREADLE_BACKEND_CUDA_HEAT_BODY_H
#define TREADLE_BACKEND_CUDA_HEAT_BODY_H

#include "backend/cuda/heat_plan.h"
#include "backend/cuda/link.h"
#include "backend/stepping.h"

typedef struct {
  const body *b;
  gpu_pool pool;
  heat_grid grid;
  heat_scales scales;
  int table_steps;     /* the most that the tables hold */
  double source_watts; /* into the free cells, before the pulse */

  /* On the host, for what is on its way to the card. */
  double *times, *numbers;
  float *floats;
  face_terms *terms;
} card_body;

double card_body_bytes(const body *b, bool is_float);

/* `self` is zeroed, and is to be released after a failure too. */
treadle_status card_body_make(gpu_link *gpu, const body *b, const field *temperatures, card_body *self);
void card_body_release(card_body *self);

/* Fills the tables for a run of at most `table_steps`, and adds the source's joules in it to `source_heat`. */
treadle_status card_body_prepare(card_body *self, const step_run *run, double *source_heat);

#endif
