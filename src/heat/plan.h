/* The choice of method, step and device. It counts work and never reads a clock. */
#ifndef TREADLE_HEAT_PLAN_H
#define TREADLE_HEAT_PLAN_H

#include "heat/setup.h"

typedef enum { PLAN_EXPLICIT, PLAN_IMPLICIT, PLAN_STEADY } plan_method;

typedef struct {
  plan_method method;
  double end, stable_step;
  double dt;        /* 0 where the error chooses the steps */
  double tolerance; /* 0 where it does not */
  bool wants_gpu;
} heat_plan;

/* Starts CUDA in the background if the case's size alone says that it will be wanted. */
void heat_warm_up(treadle_context *context, const treadle_heat_case *problem, const mesh *grid);

treadle_status heat_make_plan(const heat_setup *setup, const body *b, heat_plan *plan);

/* Explicit steps that take about a tenth of a second. */
int64_t heat_steps_a_turn(const body *b, bool on_gpu, int threads);

#endif
