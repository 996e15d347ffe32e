/* Independent random shifts of one lattice sequence, through one fixed map. At level m each has 2^m points, and the
 * next level adds as many again. */
#ifndef TREADLE_INTEGRATE_QMC_SAMPLER_H
#define TREADLE_INTEGRATE_QMC_SAMPLER_H

#include "integrate/qmc/run.h"

enum { REPLICATES = 32, FIRST_LEVEL = LATTICE_CELL_BITS, LAST_LEVEL = 48 };

/* A region that should get so many samples is missed about once in 10^7. */
#define SLIVER_SAMPLES 16.0

typedef struct {
  double value, standard_error, mass;
  double largest;         /* of all the samples' sizes */
  double typical_largest; /* the median of the replicates' largest */
  double lone_faults;     /* samples left out that may not have been small */
} level_estimate;

typedef struct {
  int level; /* the last that is complete; below FIRST_LEVEL if none is */
  level_estimate estimates[LAST_LEVEL + 1];
  double unseen[LAST_LEVEL + 1]; /* mass that probes found where this level's samples are sparse */
  box_point largest_place;

  warp *warps; /* one for each axis; set them before the first level */
  lattice_axis *axes;
  uint64_t shifts[REPLICATES * TREADLE_MOST_DIMENSIONS];
  sample_tally tallies[REPLICATES];
  double largest, lone_faults; /* so far, even in a level that is not complete */
} sampler;

static inline double level_samples(int level) { return ldexp(REPLICATES, level); }

/* Its map is that of `model`, or uniform if that is NULL. */
treadle_status sampler_create(qmc_run *run, const sampler *model, sampler **result);
void sampler_destroy(sampler *s);

/* Completes each level up to this one, unless the run stops. `progress` is passed on to the user between steps. */
treadle_status sampler_advance(qmc_run *run, sampler *s, int level, double progress);

/* One freshly shifted lattice of `blocks` blocks, a power of two, for a sampler that has no levels yet. Samples that
 * are not finite are given as 0. `task` describes the points, for as long as the sampler is unchanged. */
treadle_status sampler_draw(qmc_run *run, sampler *s, int64_t blocks, double *samples, sequence_task *task);

/* The volume for each sample, times the number of samples. */
double sampler_jacobian(const qmc_run *run, const sampler *s, const box_point *at);

#endif
