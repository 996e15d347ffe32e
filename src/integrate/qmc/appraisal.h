/* How far a sampler's estimate can be trusted. */
#ifndef TREADLE_INTEGRATE_QMC_APPRAISAL_H
#define TREADLE_INTEGRATE_QMC_APPRAISAL_H

#include "integrate/qmc/importance.h"

/* The growth of the largest samples is measured over so many levels, so none before this can be appraised. */
enum { GROWTH_LEVELS = 4, FIRST_TRUSTED_LEVEL = FIRST_LEVEL + GROWTH_LEVELS };

/* What is known of the integrand apart from any sampler's sums. */
typedef struct {
  peak_list peaks;
  hazards met;
} survey;

typedef struct {
  double value, error, mass;
  double sampling_error; /* the part of the error that more samples would reduce */
  double rounding;
  bool is_doubtful;       /* even the error is not to be relied on */
  const char *cause;      /* of most of the error, if that is not the spread of the replicates */
  const box_point *place; /* of the cause; may be NULL */
} appraisal;

appraisal appraise(const qmc_run *run, const survey *known, const sampler *s, int level);

#endif
