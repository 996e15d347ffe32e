/* What the formula says of the distances that a march has not reached, before it is closed without them. */
#ifndef TREADLE_INTEGRATE_BEYOND_H
#define TREADLE_INTEGRATE_BEYOND_H

#include "integrate/march.h"

/* Each gives the first distance at which the march must go on, or NaN if there is none. */

/* After a shell that was lost in rounding or overflow: where something stands clear of that again. */
double beyond_find_signal(march *m);

typedef struct {
  double feature; /* anything but gentle waves: a peak, a pole, a switch, the waves' end, or a phase that turns back */
  double swell;   /* where the middle of the bounds, which stands for the waves' mean, no longer holds less and less */
  double first_held; /* by that middle, in the next shell */
  bool never_falls;
} wave_outlook;

treadle_status beyond_survey_waves(march *m, wave_outlook *outlook);

/* Whether the integrand is as large as a multiple of 1/t far on, however small the multiple. */
bool beyond_is_harmonic(march *m);

#endif
