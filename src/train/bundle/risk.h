/* The risk, which is the objective without its penalty, around the best weights so far and along a step from them. */
#ifndef TREADLE_TRAIN_BUNDLE_RISK_H
#define TREADLE_TRAIN_BUNDLE_RISK_H

#include "backend/ranked.h"
#include "train/placement.h"
#include "train/sweeper.h"

typedef struct {
  matrix *x;
  placement *place;
  sweeper sweeps;      /* whose pattern has the risk's vectors: score, slope, change, weight and step */
  sweep_sums *sums;    /* of the last tangent, in the back end's memory */
  ranked_risk *ranked; /* NULL for a sum over the rows */
  bool is_fresh;       /* no step has been followed since the scores were Xw */
  void *exact_memory, *working_memory;
} risk;

/* Of the problem's fit number `fit`, at weights of zero. After a failure too, release it. */
treadle_status risk_create(const train_problem *problem, int fit, const weight_map *map, placement *place, risk *r);
void risk_release(risk *r);

static inline vectors risk_weight(const risk *r) { return r->sweeps.pattern.vector.weight; }
static inline vectors risk_step(const risk *r) { return r->sweeps.pattern.vector.step; }

/* Replaces the step and its change in the scores by zeros of this type. */
treadle_status risk_set_precision(risk *r, number_type type);

/* Multiplies the weights by `factor`, and gives their penalty. Sets the scores to Xw in double, which clears them of
 * the rounding that steps have left. */
treadle_status risk_refresh(risk *r, double factor, double *penalty);

/* Sets the change in the scores to X times the step. */
treadle_status risk_follow_step(risk *r);

/* The sums of sweep_tangent() at `length` along the step. Each row's slope is kept until the next call. */
treadle_status risk_tangent(risk *r, double length, sweep_sums *sums);

/* Likewise, the sums and slopes of sweep_take_blunt(). Only for a loss of one score. */
treadle_status risk_blunt_tangent(risk *r, double length, double blur, sweep_sums *sums);

/* X' times those slopes, in double: the slope of a plane. */
treadle_status risk_gradient(risk *r, double *slope);

/* Moves the weights and the scores along the step. */
treadle_status risk_advance(risk *r, double length);

/* The score halfway between the means of the positive rows and of the rest. */
treadle_status risk_class_midpoint(const risk *r, const double *labels, double *midpoint);

#endif
