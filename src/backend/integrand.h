/* What the back ends integrate: a formula, or a callback times a formula, over a box.
 *
 * Changes of variable are already part of it. `coordinates` give the user's variables from the box's, and `weighted`
 * includes the Jacobian. */
#ifndef TREADLE_BACKEND_INTEGRAND_H
#define TREADLE_BACKEND_INTEGRAND_H

#include "formula/formula.h"
#include "treadle/integrate.h"

typedef struct integrand_worker integrand_worker;

typedef struct {
  int dimensions, parameter_count;
  const double *parameters;
  formula *weighted; /* with a callback, only the weight */
  formula **coordinates;
  treadle_integrand *callback; /* only thread 0 may evaluate an integrand that has one */
  void *user;
  double origin;   /* what a callback's coordinate adds to the variable, and so rounds it by */
  bool is_passing; /* it serves too few points to be worth compiling for a GPU */

  integrand_worker *workers;
  int worker_count;
} integrand;

/* Releases the formulas too. Safe on an integrand that is zeroed or half built. */
void integrand_release(integrand *f);

/* Makes threads 0 to `threads` - 1 ready. It costs nothing when they are. */
treadle_status integrand_prepare(treadle_context *context, integrand *f, int threads);

/* The values must outlive their use. */
void integrand_set_parameters(integrand *f, const double *parameters);

/* As formula_evaluate(). False if the callback cancelled. */
bool integrand_evaluate(const integrand *f, int thread, const double *const *variables, int64_t count, double *values);

/* The thread's evaluator of `weighted`, for bounds. They say nothing about a callback. */
formula_evaluator *integrand_evaluator(const integrand *f, int thread);

/* Of `weighted`, over a region: its lower ends, then its upper ends. In several dimensions, a switch that only lies
 * along a face does not count, since the region was cut there. */
outline integrand_outline(const integrand *f, int thread, const double *box);

/* The user's variables at one point of the box. */
void integrand_locate(const integrand *f, const double *point, double *place);

#endif
