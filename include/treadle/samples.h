/* Integrals of a function that is known only at sample points. */
#ifndef TREADLE_SAMPLES_H
#define TREADLE_SAMPLES_H

#include "treadle/integrate.h"

typedef struct treadle_samples {
  size_t size;
  int64_t count;
  const double *y;
  /* Rising or falling. A repeated x marks a jump, and each side of it is integrated by itself. */
  const double *x;
  double step; /* takes the place of an `x` that is NULL */
} treadle_samples;

#define TREADLE_SAMPLES_INIT                                                                                           \
  { sizeof(treadle_samples), 0, NULL, NULL, 1 }

/* Integrates from the first sample to the last, by TREADLE_RULE_TRAPEZOID or TREADLE_RULE_SIMPSON. Unless it is NULL,
 * `cumulative` receives the integral up to each sample; it must not overlap the samples.
 *
 * The verdict is TREADLE_ESTIMATED or TREADLE_NOT_FINITE. The error presumes that the samples resolve the function,
 * and is infinite where there are too few to tell. An x that is out of order or not finite gives TREADLE_ERROR_INPUT
 * and "sample N: cause", with N counted from 1. */
TREADLE_API treadle_status treadle_integrate_samples(treadle_context *context, const treadle_samples *samples,
                                                     treadle_rule rule, double *cumulative,
                                                     treadle_integral_report *report);

#endif
