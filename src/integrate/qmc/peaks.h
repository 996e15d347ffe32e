/* Finds the narrow features of an integrand, which samples may miss: peaks, pits, ridges and singularities. */
#ifndef TREADLE_INTEGRATE_QMC_PEAKS_H
#define TREADLE_INTEGRATE_QMC_PEAKS_H

#include "integrate/qmc/hazards.h"

enum { MOST_PEAKS = 256 };

typedef struct {
  box_point centre;
  double widths[TREADLE_MOST_DIMENSIONS]; /* at half height, along the lines through the centre */
  double elongation; /* how much more volume it has than the widths imply, if it is a slanting ridge */
  double height;     /* |f| there; 0 if that is not finite */
} peak;

typedef struct {
  int count;
  peak items[MOST_PEAKS];
} peak_list;

/* Follows the bounds of each part of a formula down to where that part stands out, and climbs from `start` if it is not
 * NULL. Singularities are added to `met`. */
treadle_status peaks_find(qmc_run *run, const box_point *start, peak_list *peaks, hazards *met);

#endif
