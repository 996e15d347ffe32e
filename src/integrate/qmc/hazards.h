/* What the spread of replicates does not show: steps, singularities too strong to sample, and values that are not
 * finite. */
#ifndef TREADLE_INTEGRATE_QMC_HAZARDS_H
#define TREADLE_INTEGRATE_QMC_HAZARDS_H

#include "integrate/qmc/run.h"

typedef struct {
  bool has_steps;     /* jumps, or fronts so steep that they act as jumps */
  double unreachable; /* the mass that is nearer to singularities than samples can come */
  box_point unreachable_place;
} hazards;

/* Looks along each axis through `typical`, and at the faces where those lines end. */
treadle_status hazards_scan_axes(qmc_run *run, const box_point *typical, hazards *met);

/* Measures how the integrand grows towards `centre` along the axes marked in `approaches`, and stops the run if that
 * may not be integrable. */
treadle_status hazards_weigh_singularity(qmc_run *run, const box_point *centre, const bool *approaches, hazards *met);

/* Stops the run unless the sample at `fault`, which is not finite, may be left out: it is a lone hit on a singular set,
 * or an overflow where the integrand has died away. `sound` had a finite sample, and `mass` is the integral of |f|. */
treadle_status hazards_judge_fault(qmc_run *run, const box_point *fault, const box_point *sound, double mass,
                                   bool *is_negligible);

#endif
