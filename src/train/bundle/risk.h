/* The risk, which is the objective without its penalty, around the best weights so far and along a step from them. */
#ifndef TREADLE_TRAIN_BUNDLE_RISK_H
#define TREADLE_TRAIN_BUNDLE_RISK_H

#include "backend/ranked.h"
#include "train/placement.h"

typedef struct {
  matrix *x;
  placement *place;
  int width;           /* columns of weights: 1, or one for each class under the multiclass hinge */
  sweep tangent;       /* its vectors are the risk's: label, score, slope, change, weight and step */
  ranked_risk *ranked; /* NULL for a sum over the rows */
  bool is_fresh;       /* no step has been followed since the scores were Xw */
  void *exact_memory, *working_memory;
} risk;

/* Of the problem's fit number `fit`, at weights of zero. After a failure too, release it. */
treadle_status risk_create(const train_problem *problem, int fit, matrix *x, placement *place, risk *r);
void risk_release(risk *r);

static inline vectors risk_weight(const risk *r) { return r->tangent.vector.weight; }
static inline vectors risk_step(const risk *r) { return r->tangent.vector.step; }

/* Replaces the step and its change in the scores by zeros of this type. */
treadle_status risk_set_precision(risk *r, number_type type);

/* Sets the scores to Xw in double, which clears them of the rounding that steps have left, and gives w'w / 2. */
treadle_status risk_refresh(risk *r, double *penalty);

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
