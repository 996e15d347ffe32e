/* One minimisation: what it is asked for, how far it has come, and when it stops. */
#ifndef TREADLE_TRAIN_FIT_H
#define TREADLE_TRAIN_FIT_H

#include "backend/loss.h"
#include "base/clock.h"

typedef enum { FIT_RUNNING, FIT_CONVERGED, FIT_STALLED, FIT_OUT_OF_ITERATIONS, FIT_OUT_OF_TIME } fit_state;

/* It holds nothing of a back end, so it can move between them. */
typedef struct {
  loss_target target;
  double gap;              /* stop at this relative duality gap */
  double gradient_fall;    /* and when the gradient's norm is this share of its norm at 0; infinity for no such rule */
  double subgradient_goal; /* or, under a pure L1 penalty, when `subgradient` is this small; 0 for no such rule */
  int64_t most_iterations;
  double deadline;            /* by clock_seconds(); infinity for none */
  const double *shared_clock; /* read in its place where ranks must decide alike; otherwise NULL */
  bool is_warm;               /* the model holds weights to go on from */

  fit_state state;
  int64_t iterations;
  double objective;
  double loss;        /* the objective without the penalty */
  double excess;      /* of the objective over a lower bound; infinity if none is known */
  double subgradient; /* the 8-norm of the least subgradient over l1, which bounds its largest element */
  double first_excess, least_excess;
  bool scores_blended; /* along a step, so that rounding may have parted them from Xw */
  int idle_steps;      /* in a row, that gained nothing */
} column_fit;

/* The excess at which a fit may stop. */
static inline double fit_goal(const column_fit *fit) {
  double by_gap = fit->gap * fabs(fit->objective);
  return isinf(fit->gradient_fall) ? by_gap : fmin(by_gap, fit->gradient_fall * fit->gradient_fall * fit->first_excess);
}

/* What it aims for: its goal, and that the excess has fallen as far relative to where it began. Under a tiny cost,
 * weights of zero are already within the gap, though they predict nothing. */
static inline double fit_aim(const column_fit *fit) { return fmin(fit_goal(fit), fit->gap * fit->first_excess); }

static inline bool fit_is_late(const column_fit *fit) {
  return isfinite(fit->deadline) && (fit->shared_clock ? *fit->shared_clock : clock_seconds()) > fit->deadline;
}

static inline fit_state fit_judge(const column_fit *fit, bool stalled) {
  if (!isfinite(fit->objective) || isnan(fit->excess)) return FIT_STALLED;
  bool is_late = fit_is_late(fit);
  bool must_stop = stalled || is_late || fit->iterations >= fit->most_iterations;
  if (fit->subgradient < fit->subgradient_goal) return FIT_CONVERGED;
  if (fit->excess <= (must_stop ? fit_goal(fit) : fit_aim(fit))) return FIT_CONVERGED;
  return stalled ? FIT_STALLED : is_late ? FIT_OUT_OF_TIME : must_stop ? FIT_OUT_OF_ITERATIONS : FIT_RUNNING;
}

/* A step to the very edge of a loss's domain may lie outside it once the scores are made afresh. The weights are then
 * drawn toward 0, which is inside, by each of these factors in turn until the objective is finite. */
enum { RETREATS = 5 };
static inline double retreat_factor(int attempt) { return 1 - pow(1e-3, RETREATS - 1 - attempt); }

/* How far the excess has fallen toward its aim, on a logarithmic scale. */
static inline double fit_fraction_done(const column_fit *fit) {
  return fmin(1, fmax(0, log(fit->first_excess / fit->least_excess) / log(fit->first_excess / fit_aim(fit))));
}

#endif
