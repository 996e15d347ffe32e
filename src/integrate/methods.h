/* The fixed and the random methods, which integrate over a box. Each fails only for want of memory or a device, for a
 * bad option, or when cancelled; what became of the integral is in the finding, which starts zeroed. */
#ifndef TREADLE_INTEGRATE_METHODS_H
#define TREADLE_INTEGRATE_METHODS_H

#include "integrate/job.h"

/* The fixed rule of the job's options. */
treadle_status integrate_fixed(job *work, domain *over, finding *found);

/* Randomised quasi-Monte Carlo with importance sampling. */
treadle_status integrate_qmc(job *work, domain *over, finding *found);

#endif
