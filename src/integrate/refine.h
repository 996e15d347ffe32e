/* The adaptive method, in any dimension: assess regions in bulk, split those that hold most of the error, and repeat.
 */
#ifndef TREADLE_INTEGRATE_REFINE_H
#define TREADLE_INTEGRATE_REFINE_H

#include "backend/regions.h"
#include "integrate/job.h"

typedef struct {
  double absolute, relative;
  /* Where another method waits its turn: the most work to do, in estimated seconds and in evaluations. 0 for no limit.
   */
  double seconds, evaluations;
} goal;

/* Of an integral, or of a part of one. */
typedef struct {
  double value, error, mass;
  treadle_verdict verdict;
  bool statistical;
  const char *cause; /* as in a finding */
  /* Unless it converged, the worst point of the box, and how wide its region was along the axis to split: infinite if
   * the error is everywhere. */
  double point[MOST_RULE_DIMENSIONS], width;
} estimate;

/* The error that the goal allows. */
double goal_tolerance(const goal *aim, double value, double mass);

void estimate_to_finding(const estimate *e, const integrand *f, finding *found);

/* `boxes` holds `count` of them, each its lower ends and then its upper ends. */
treadle_status refine(job *work, integrand *f, const region_rule *rule, const double *boxes, int64_t count,
                      const goal *aim, estimate *result);

/* Adaptive Gauss-Kronrod, over a range that may be infinite. In line.c. */
treadle_status integrate_line(job *work, domain *over, const region_rule *rule, finding *found);

/* Adaptive cubature. The axes that stand for infinite ranges have been cut off at a horizon. In cubature.c. */
treadle_status integrate_cubature(job *work, domain *over, const bool *is_infinite, const region_rule *rule,
                                  const goal *aim, finding *found);

#endif
