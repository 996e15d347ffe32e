/* A bundle's planes, as the host sees them. Their memory is taken as they come, up to a cap. */
#ifndef TREADLE_TRAIN_BUNDLE_PLANES_H
#define TREADLE_TRAIN_BUNDLE_PLANES_H

#include "backend/backend.h"

enum { MOST_PLANE_CHUNKS = 8 };

typedef struct {
  backend *owner;
  plane_job job;
  plane_summary summary;
  int most; /* slots that the cap allows */
  double *slope[MOST_PLANES];
  void *book_memory, *chunk[MOST_PLANE_CHUNKS];
  int chunks;
} plane_set;

/* For slopes of `length` numbers with a free `bias` or -1, in at most `bytes`; 0 for a default. After a failure too,
 * release the set. */
treadle_status planes_create(backend *owner, int64_t length, int64_t bias, int64_t bytes, plane_set *planes);
void planes_release(plane_set *planes);

/* Where the next plane's slope is to be written. */
static inline double *planes_vacancy(const plane_set *planes) { return planes->slope[planes->summary.vacancy]; }

/* Adds that plane, whose height is the third sum of `tangent`. Sets `step` to lead from `weight` to the minimiser of
 * the penalty plus the highest plane, found to within `tolerance`, and renews the summary. */
treadle_status planes_add(plane_set *planes, const sweep_sums *tangent, vectors weight, vectors step, double tolerance);

/* The inner problem's dual value. It is made from the slopes themselves, so no error of the inner solver's or of the
 * Gram matrix can raise it above the optimum. */
static inline double planes_lower_bound(const plane_set *planes) {
  return planes->summary.height - planes->summary.squares.first / 2;
}

#endif
