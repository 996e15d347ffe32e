/* Puts a sampler's points where the integrand's mass is, and measures the mass that they are still likely to miss. */
#ifndef TREADLE_INTEGRATE_QMC_IMPORTANCE_H
#define TREADLE_INTEGRATE_QMC_IMPORTANCE_H

#include "integrate/qmc/peaks.h"
#include "integrate/qmc/sampler.h"

/* Refines the map of a sampler that has no levels yet, by points that no estimate will use. It gains no
 * detail finer than `blur` cells. */
treadle_status importance_learn(qmc_run *run, int blur, sampler *s);

/* Samples the neighbourhood of a peak closely, and adds to each sampler's `unseen` the mass that it covers thinly. */
treadle_status importance_probe(qmc_run *run, const peak *top, sampler *const *samplers, int count);

/* The most that this level may have missed of the peak's core; 0 if it is sure to have sampled that well. */
double importance_unseen_core(const qmc_run *run, const peak *top, const sampler *s, int level);

/* Makes the map a mixture of bells over the peaks and of a level part, in the shares given. */
void importance_seed(const qmc_run *run, const peak_list *peaks, const double *shares, double level_share, sampler *s);

#endif
